-- One row per day and cluster, and one for all the clusters, and for all the hosted APIs: its billed hours, and whether
-- the bill reaches the day's end.
with windows as (
    select {day: day, is_api: is_api(cluster), cluster: unnest([cluster, null])} as key, start, "end" from billed_time
)
select key.day as day, key.is_api as is_api, key.cluster as cluster, sum(micros(start, "end")) / 3600e6 as hours,
    max(max("end")) over (partition by key.is_api, key.cluster)
        >= (key.day + 1)::timestamp at time zone $timezone at time zone 'UTC' as is_over
from joined_spans('windows')
group by key
