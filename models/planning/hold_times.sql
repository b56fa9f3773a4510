-- One row per workload and kind of hold, `load` or `session`: its median length in the period, else ever.
-- A derived load may be cut at midnight. The time before a pod's containers ran is only a part of a load.
with lengths as (
    select workload, kind, min(day) as day, micros(min(start), max("end")) as micros
    from hold_days
    where starts_here and "end" > start and list_contains($workloads, workload) and not (derived and hold_id like 'start/%')
    group by workload, kind, pod, hold_id, if(derived, null, start)
)
select workload, kind, coalesce(median(micros) filter (where in_period(day)), median(micros)) / 1e6 as seconds
from lengths
where kind = 'load' or (kind = 'session' and in_period(day))
group by all
