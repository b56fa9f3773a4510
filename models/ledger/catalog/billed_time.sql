-- One row per day, cluster and period that has a bill. A hosted API has one where a load of requests covers it.
-- publish: whole, visible to all
with windows as (
    select {'day': day, 'cluster': cluster} as key, window_start as start, window_end as "end"
    from published_billed_windows
)
select key.day, key.cluster, start, "end" from joined_spans('windows')
union all
select day, workload, start, "end" from published_coverage where is_api(workload)
