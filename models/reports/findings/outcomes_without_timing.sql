select 'warning' as severity, service as subject, null::double as cost,
    format('{} has tasks that passed but have no timing to compare with their deadline, which stay pending: {:,}.',
        service, sum(tasks)::bigint) as message,
    'Load them with `latency_ms`, `on_time`, or `finished_at` and `deadline`.' as fix
from outcome_tasks
where needs = 'timing' and tasks > 0 and in_view(day, null, null, service)
group by service
