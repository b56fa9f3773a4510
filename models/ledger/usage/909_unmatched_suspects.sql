-- One row per day, workload and sort of unmatched requests that may have been its own: they name a pod like its pods,
-- or no pod at all while its silence in the records is taken for standby and no engine confirms that.
-- publish: by month, visible to admins
-- needs: usage_unmatched
with unconfirmed as (
    select distinct e.day, e.cluster, e.namespace, e.workload, regexp_replace(e.pod, '-[^-]*$', '-') as stem
    from evidence as e
    join serving_sources as s using (workload_window)
    where e.evidence = 'requests' and coalesce(s.engine_requests, s.engine_input) is null
),
suspects as (
    select distinct u.*, w.workload
    from usage_unmatched as u
    join unconfirmed as w on w.day = u.day
        and coalesce(u.cluster, w.cluster) = w.cluster and coalesce(u.namespace, w.namespace) = w.namespace
    where u.kind = 'requests' and u.fits <> 'replicas' and (not u.names_pod or starts_with(u.name, w.stem))
)
select day, workload, fits, sum(records)::bigint as records from suspects group by all
