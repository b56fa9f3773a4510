-- The intervals in which each workload's requests were recorded, by day.
-- publish: whole, visible by workload
-- needs: listened
with spans as (
    select *, day_of(start, $timezone) as first_day, day_of("end", $timezone) as last_day from joined_spans('listened')
),
days as (select *, first_day + unnest(range(last_day - first_day + 1))::integer as day from spans)
select day, key as workload, greatest(days.start, start_of(day, $timezone)) as start,
    least(days."end", start_of(day + 1, $timezone)) as "end"
from days
where days."end" > start_of(day, $timezone)
