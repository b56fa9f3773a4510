-- A few tasks after the last call of a log say nothing.
select 'warning' as severity, service as subject, null::double as cost,
    format('{} uses both clusters and hosted APIs, and {:,} of its {:,} tasks finished when only one of the two had a '
        || 'bill.', service, sum(tasks) filter (is_half_billed), sum(tasks)) as message,
    'Load the allocations or the API calls of that time. Give a log of calls its days <how>.' as fix,
    'from and --to' as flag,
    'For some of its tasks, only the cluster''s bill or only the hosted calls are loaded, so the figure may be too low.'
        as caveat,
    []::varchar[] as workloads, [service] as services
from outcome_tasks
where left_out is null and in_period(day) and picked('services', service)
group by service
having sum(tasks) filter (is_half_billed) > 0.05 * sum(tasks)
