-- Requests with the same times share their windows' cost, so it is counted once.
with days as (
    select name, start, "end", day, min(request_id) as request_id, max(cost) as cost
    from long_requests
    where in_period(day)
    group by all
)
select 'warning' as severity, min(request_id) as subject, sum(cost)::double as cost,
    format('The request {} on {} runs for {:.1f} days, from {} UTC, and its team pays for that time.',
        min(request_id), name, micros(start, "end") / 86400e6, strftime(start, '%Y-%m-%d %H:%M')) as message,
    'Check its start and end. If one is mistyped, undo its load and load the corrected file.' as fix
from days
group by name, start, "end"
