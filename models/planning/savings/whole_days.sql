-- One row per cluster, with the days that its bill covers from midnight to midnight.
with windows as (select {day: day, cluster: cluster} as key, start, "end" from billed_time where not is_api(cluster)),
days as (select key, sum(micros(start, "end")) as billed from joined_spans('windows') group by key)
select key.cluster as cluster, list(key.day) as days
from days
where billed >= micros(key.day::timestamp at time zone $timezone, (key.day + 1)::timestamp at time zone $timezone)
group by key.cluster
