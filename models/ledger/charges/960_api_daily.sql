-- One row per day, hosted model and payer: its calls, tokens and cost. A re-charge divides the counts too.
-- publish: by month, visible by team
-- needs: published_api_hours
select h.day, h.cluster, h.workload, coalesce(r.to_team, h.team) as team, h.service,
    h.is_priced, h.is_sampled, h.has_tokens, h.tied_rates, h.rule = 'api: health check' as is_health_check,
    sum(
        (columns('^(requests|input_tokens|cached_input_tokens|output_tokens|cost)$') * coalesce(r.weight / r.total, 1))
            ::decimal(38, 9)
    )
from published_api_hours as h
left join recharge_parts as r on r.day = h.day and r.team = h.team and r.service = h.service
    and r.namespace is null and r.workload = h.workload
where h.day between $first_day and $last_day
group by all
