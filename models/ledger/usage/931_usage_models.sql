-- One row per pod's window and model, in workloads with several: the model's share of the pod.
-- Each instant goes in equal parts to the models that were awake, or to all that were loaded if none was.
-- publish: by month, visible to admins
-- needs: several_models
with named as (
    select o.pod_day, m.time, m.model, bool_or(o.signal = 'awake' and m.value = 0) as is_asleep
    from raw.metrics as m
    join metric_origins as o on o.origin = hash(m.cluster, m.namespace, m.pod, m.name)
    left join labelled_series as l on l.name = m.name and l.series = m.series
    where m.time between $start and $end and m.model is not null and l.is_unwanted is not true
        and o.signal in ('running', 'awake')
        and o.pod_day in (select hash(day, cluster, namespace, pod) from billed semi join several_models using (day, workload))
    group by all
),
holders as (from named qualify is_asleep = bool_and(is_asleep) over (partition by pod_day, time)),
times as (
    select w.pod_window, h.model,
        sum(micros(greatest(s.before, w.window_start), least(s.time, w.window_end)) // h.holders) as micros
    from (select *, count(*) over (partition by pod_day, time) as holders from holders) as h
    join gauge_samples as s using (pod_day, time)
    join pod_hours as w on w.pod_day = s.pod_day and w.hour = hour_of(s.time)
    where micros(s.before, s.time) <= 300e6 and s.before < w.window_end and s.time > w.window_start
    group by all
)
select e.day, pod_window, t.model, t.micros / sum(t.micros) over (partition by pod_window) as share
from times as t
join evidence as e using (pod_window)
