select 'warning' as severity, service as subject, null::double as cost,
    format(
        '{} has tasks that finished {}, and are left out of its figure: {:,}, from {} to {}.', service,
        case left_out
            when 'unbilled' then 'outside the billed windows'
            when 'undeclared' then 'outside the period given when they were loaded'
            else 'on days whose other verdicts seem to be missing'
        end,
        sum(tasks)::bigint, min(day), max(day)
    ) as message,
    case left_out
        when 'unbilled' then 'Load or pull the allocations and its requests for that time, and check the outcomes'' time zone.'
        when 'undeclared' then 'Load the outcomes again, giving <how> a period around all of them, or none.'
        else 'Load the rest. If there are no more, load them again and give the period <how>.'
    end as fix, if(left_out = 'unbilled', null, 'from and --to') as flag
from outcome_tasks
where left_out is not null and tasks > 0 and in_view(day, null, null, service)
    and (left_out <> 'too few' or result <> 'pending')
group by service, left_out
