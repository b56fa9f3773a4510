select 'warning' as severity, service as subject, null::double as cost,
    format('{} has tasks with a score and no verdict, which stay pending: {:,}.', service, sum(tasks)::bigint)
        as message,
    'Set `min_score`, the lowest score that passes, <how>.' as fix, format('services."{}"', service) as setting
from outcome_tasks
where needs = 'min_score' and tasks > 0 and in_view(day, null, null, service)
group by service
