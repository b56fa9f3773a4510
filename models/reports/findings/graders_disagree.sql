select 'warning' as severity, service as subject, null::double as cost,
    format('{} has tasks whose graders disagree, which are not verified: {:,}.', service, sum(tasks)::bigint) as message,
    'List its `graders` <how>, the most trusted first. A row''s grader is by default its load''s source.' as fix,
    'services.' || service as setting
from outcome_tasks
where needs = 'agreement' and tasks > 0 and in_view(day, null, null, service)
group by service
