-- The intervals in which each workload's requests were recorded, by day.
-- publish: whole, visible by workload
-- needs: listened
with spans as (
    select key as workload, start, "end",
        timezone($timezone, start at time zone 'UTC')::date as first_day,
        timezone($timezone, "end" at time zone 'UTC')::date as last_day
    from joined_spans('listened')
),
days as (select *, first_day + unnest(range(last_day - first_day + 1))::integer as day from spans)
select day, workload,
    greatest(days.start, day::timestamp at time zone $timezone at time zone 'UTC') as start,
    least(days."end", (day + 1)::timestamp at time zone $timezone at time zone 'UTC') as "end"
from days
where days."end" > day::timestamp at time zone $timezone at time zone 'UTC'
