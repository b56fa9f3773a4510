-- One row per service and day from its first task under way to its last, less gaps of over `gap_days`.
-- needs: task_days
with reaches as (select *, service as key, day as start, day + $gap_days + 1 as "end" from task_days where is_undeclared),
runs as (
    select service, min(day) as since, max(day) as until, min(day) filter (finished > 0) as first_finish
    from with_runs('reaches')
    group by service, run
)
select service, day, since, until, first_finish, coalesce(finished, 0) as finished, coalesce(under_way, 0) as under_way
from (select *, since + unnest(range(until - since + 1))::integer as day from runs)
left join task_days using (service, day)
