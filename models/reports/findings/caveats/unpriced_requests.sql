-- Of the services that call a model, only those with an unpriced call are marked.
select 'warning' as severity, workload as subject, null::double as cost,
    format('{:,} calls to {} {} have no price, so the spend on hosted APIs is too low.',
        round(sum(requests))::bigint, workload, day_range(min(day), max(day))) as message,
    'Give the model''s token prices <how>. Each call needs input_tokens and output_tokens, or else a `cost`.' as fix,
    'load rates FILE' as command,
    'Some of its hosted calls have no price, so its cost is a lower bound.' as caveat,
    [workload] as workloads, list(distinct service) as services,
    (select list(distinct service) from api_daily where in_period(day)) as spared_services
from api_daily
where not is_priced and in_view(day, cluster, team, service)
group by workload
