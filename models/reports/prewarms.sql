-- One row per combination of the $by columns. A pre-warm counts on the day that it starts; its cost, day by day.
-- The estimate is unknown if any part of it is. Scale-ups are seen only when they were wrong, so they make no hit rate.
select columns($by),
    count(*) filter (starts_here) as prewarms,
    count(*) filter (starts_here and verdict = 'hit') as hits,
    count(*) filter (starts_here and verdict = 'miss') as misses,
    count(*) filter (starts_here and verdict = 'open') as open,
    count(*) filter (starts_here and verdict = 'hit')
        / nullif(count(*) filter (starts_here and verdict <> 'open' and inferred_from is distinct from 'scale-up'), 0)
        as hit_rate,
    coalesce(sum(cost) filter (verdict = 'miss'), 0) as miss_cost,
    case when count(estimated_unbilled_cost) = count(*) then sum(estimated_unbilled_cost) end
        as estimated_unbilled_cost,
    coalesce(sum(gpu_hours) filter (verdict = 'miss'), 0) as miss_gpu_hours,
    sum(cost) as cost,
    count(*) filter (starts_here and inferred_from is not null) as inferred,
    coalesce(sum(cost) filter (verdict = 'miss' and inferred_from is not null), 0) as inferred_miss_cost
from (select *, 'all' as scope from prewarms)
where in_view(day, cluster, team, service)
group by all
order by miss_cost desc, 1
