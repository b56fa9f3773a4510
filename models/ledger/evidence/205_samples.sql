-- One row per pod day, metric, series and time: the newest load's sample, if it is a finite number.
-- `rank` stands for the metric's name, and `series` is 0 for a sample that names none. `engine` is 0 likewise.
-- `is_part`: if this is a gauge's series, another is its total.
-- needs: raw.metrics
select o.pod_day, o.rank, o.signal,
    case when m.series is null then 0 else hash(coalesce(l.work, m.series)) end as series,
    case when m.series is null or (l.series is not null and l.work is null) then 0 else hash(coalesce(l.engine, m.series)) end
        as engine,
    coalesce(l.is_part, false) as is_part, m.le, m.time,
    arg_max_null(m.value, (m.load_id::bigint << 40) + m.rowid) as value
from raw.metrics as m
join (
    from metric_origins
    where pod_day is not null and signal is not null and not (signal like 'gpu%' and is_exporter(pod, $exporters))
) as o on o.origin = hash(m.cluster, m.namespace, m.pod, m.name)
left join labelled_series as l on l.name = m.name and l.series = m.series
where m.time between $start and $end and l.is_unwanted is not true
    and m.time between o.day_start - interval 10 minute and o.day_end + interval 10 minute
group by all
having isfinite(arg_max_null(m.value, (m.load_id::bigint << 40) + m.rowid))
