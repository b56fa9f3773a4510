-- One row a pod's day, metric, series and time: the newest load's sample, if it is a finite number.
-- `rank` stands for the metric's name, and `series` is 0 for a sample that names none.
select o.pod_day, o.rank, o.signal, case when m.series is null then 0 else hash(m.series) end as series, m.le, m.time,
    arg_max_null(m.value, (m.load_id::bigint << 40) + m.rowid) as value
from raw.metrics as m
join (from metric_origins where pod_day is not null and signal is not null) as o
    on o.origin = hash(m.cluster, m.namespace, m.pod, m.name)
where m.time between $start and $end
    and m.time between o.day_start - interval 10 minute and o.day_end + interval 10 minute
group by all
having isfinite(arg_max_null(m.value, (m.load_id::bigint << 40) + m.rowid))
