-- The periods of a load's rows that are far from its main one, each with its first row. Coverage breaks there too.
-- `spans` has each row's number, start and end, and the part (a service) in which it counts.
with days as (
    select part, min(start) as start, max("end") as "end", count(*) as rows, min(row) as row
    from spans
    group by part, start::date
),
marked as (
    select *, coalesce(start > max("end") over earlier + to_days($gap_days), true) as is_first
    from days
    window earlier as (partition by part order by start rows between unbounded preceding and 1 preceding)
),
periods as (
    select part, min(start) as start, sum(rows) as rows, min(row) as row
    from (select *, sum(is_first::integer) over (partition by part order by start) as period from marked)
    group by part, period
)
from periods
qualify row_number() over (partition by part order by rows desc, start desc) > 1
order by rows, row
limit 3
