-- One row a day and cluster, and one for all clusters: its billed hours, and whether the bill reaches its end.
with windows as (
    select {day: day, cluster: unnest([cluster, null])} as key, window_start as start, window_end as "end"
    from billed_windows
)
select key.day as day, key.cluster as cluster, sum(micros(start, "end")) / 3600e6 as hours,
    max(max("end")) over (partition by key.cluster)
        >= (key.day + 1)::timestamp at time zone $timezone at time zone 'UTC' as is_over
from joined_spans('windows')
group by key
