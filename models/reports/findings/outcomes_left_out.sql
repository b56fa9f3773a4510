select 'warning' as severity, service as subject, null::double as cost,
    format(
        '{} has tasks that finished outside {}, and are left out of its figure: {:,}, from {} to {}.', service,
        if(left_out = 'unbilled', 'the billed windows', 'the days that their load was said to cover'),
        sum(tasks)::bigint, min(day), max(day)
    ) as message,
    if(
        left_out = 'unbilled', 'Load or pull the allocations for that time, and check the outcomes'' time zone.',
        'Load the outcomes again, giving <how> a period around all of them, or none.'
    ) as fix, if(left_out = 'unbilled', null, 'from and --to') as flag
from outcome_tasks
where left_out is not null and tasks > 0 and in_view(day, null, null, service)
group by service, left_out
