select 'warning' as severity, workload as subject, sum(sampled_cost) as cost,
    format('{} has records of {:,} requests in hours when its engine finished {:,}. There, the records decide '
        || 'who pays but not how busy it was.', workload, sum(sampled_records), sum(sampled_of)) as message,
    'Turn off trace sampling for it, or load the records of the callers that are missing.' as fix,
    'Its request records are a sample, so each service''s share of its cost is an estimate.' as caveat,
    [workload] as workloads, []::varchar[] as services
from serving_costs
where sampled_cost is not null and in_period(day) and picked('clusters', cluster)
group by workload
union all
select 'warning', workload, sum(cost),
    format('{:,} calls to {} come from sampled traces, so the spend on hosted APIs is too low.',
        round(sum(requests))::bigint, workload),
    'Turn off trace sampling for it, or load the gateway''s log or the provider''s invoice.',
    'Its hosted calls come from sampled traces, so its cost is a lower bound.',
    [], list(distinct service)
from api_daily
where is_sampled and in_view(day, cluster, team, service)
group by workload
