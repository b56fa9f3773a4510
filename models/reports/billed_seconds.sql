-- One row per cluster: how much of the period has a bill. Hosted APIs have no unbilled hours, so each has
-- every day on which calls to any were being recorded.
with calls as (from billed_time where is_api(cluster) and in_period(day) and picked('clusters', cluster)),
windows as (
    select cluster as key, window_start as start, window_end as "end"
    from billed_windows
    where in_period(day) and picked('clusters', cluster)
    union all
    select cluster, day::timestamp at time zone $timezone at time zone 'UTC',
        (day + 1)::timestamp at time zone $timezone at time zone 'UTC'
    from (select distinct cluster from calls), (select distinct day from calls)
)
select key as cluster, sum(micros(start, "end")) / 1e6 as seconds from joined_spans('windows') group by key
