-- One row per day and cluster that the bill covers from midnight to midnight.
with windows as (select {day: day, cluster: cluster} as key, start, "end" from billed_time where not is_api(cluster))
select key.day as day, key.cluster as cluster
from joined_spans('windows')
group by key
having sum(micros(start, "end"))
    >= micros(key.day::timestamp at time zone $timezone, (key.day + 1)::timestamp at time zone $timezone)
