-- One row per workload and kind of hold, `load` or `session`: its median length in the period, else ever.
select workload, kind,
    coalesce(median(micros(start, "end")) filter (where in_period(day)), median(micros(start, "end"))) / 1e6 as seconds
from hold_days
where starts_here and "end" > start and list_contains($workloads, workload)
    and (kind = 'load' or (kind = 'session' and in_period(day)))
group by all
