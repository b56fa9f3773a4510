-- One row a cluster: how much of the period has a bill.
with windows as (
    select cluster as key, window_start as start, window_end as "end"
    from billed_windows
    where in_period(day) and picked('clusters', cluster)
)
select key as cluster, sum(micros(start, "end")) / 1e6 as seconds from joined_spans('windows') group by key
