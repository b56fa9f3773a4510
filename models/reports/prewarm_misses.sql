-- One row per wrong pre-warm, for the $top costliest in view.
select hold_id, pod, min(workload) as workload, min(team) as team, min(service) as service, start, "end",
    micros(start, "end") / 60e6 as minutes, coalesce(result, 'never used') as result,
    coalesce(inferred_from, 'declared') as known_from, sum(cost) as cost,
    case when count(estimated_unbilled_cost) = count(*) then sum(estimated_unbilled_cost) end
        as estimated_unbilled_cost
from prewarms
where verdict = 'miss' and in_view(day, cluster, team, service)
group by hold_id, pod, start, "end", result, inferred_from
order by cost desc, start, hold_id, pod
limit $top
