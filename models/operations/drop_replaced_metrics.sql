delete from raw.metrics
where time >= $start and time < $end and rowid in (
    select rowid
    from raw.metrics
    where time >= $start and time < $end
    qualify row_number() over (
        partition by time, pod, name, namespace, cluster, model, series, le order by load_id desc, rowid desc
    ) > 1
)
