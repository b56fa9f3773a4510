-- One row per pod's window on a day with request records or an engine's metrics. It is watched if they show all its work:
-- a gauge misses short requests, so it needs counters beside it. Those that follow one another unbroken, all watched
-- in the same way or all not, share a `span`.
-- needs: published_coverage, gauge_spans
with windows as (
    select pod_window, e.day, e.cluster, e.workload, e.pod, life_start, life_end, e.evidence = 'metrics' as from_metrics,
        if(
            from_metrics,
            coalesce(s.seen_micros > greatest(s.life_micros - 300e6, 0) and (t.is_bound or t.counted_micros >= s.life_micros - 300e6), false),
            -- Requests that were swept on Spark are not here to be replayed.
            e.evidence = 'requests' and e.workload_window not in (select workload_window from spark_windows)
        ) as is_watched
    from evidence as e
    left join serving_pods as s using (pod_window)
    left join pod_telemetry as t using (pod_window)
    where role = 'pod' and life_start is not null and (e.day, e.workload) in (
        select (day, workload) from published_coverage union select (day, workload) from evidence where evidence = 'metrics'
    )
),
keyed as (select *, (day, workload, pod, is_watched, from_metrics) as key, life_start as start, life_end as "end" from windows)
select * exclude (key, start, "end", run), arg_min(pod_window, start) over (partition by key, run) as span from with_runs('keyed')
