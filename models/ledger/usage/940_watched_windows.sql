-- One row a pod's window on a day with request records. Those that follow one another unbroken, all
-- watched or all not, share a `span`.
-- needs: published_coverage
with windows as (
    select pod_window, day, cluster, workload, pod, life_start, life_end,
        -- Requests that were swept on Spark are not here to be replayed.
        evidence = 'requests' and workload_window not in (select workload_window from stored_sweeps) as is_watched
    from evidence as e
    semi join published_coverage using (day, workload)
    where role = 'pod' and e.life_start is not null
),
marked as (
    select *, coalesce(life_start <> lag(life_end) over w or is_watched <> lag(is_watched) over w, true) as is_first
    from windows
    window w as (partition by day, workload, pod order by life_start)
)
select * exclude (is_first),
    last_value(case when is_first then pod_window end ignore nulls)
        over (partition by day, workload, pod order by life_start) as span
from marked
