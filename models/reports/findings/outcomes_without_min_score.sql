select 'warning' as severity, service as subject, null::double as cost,
    format('{} has tasks with a score and no verdict, which stay pending: {:,}.', service, sum(tasks)::bigint)
        as message,
    format('Set `min_score`, the lowest score that passes, under [services."{}"].', service) as fix
from outcome_tasks
where needs = 'min_score' and tasks > 0 and in_view(day, null, null, service)
group by service
