-- One row per recent workload's window that has records, with a digest of those records, its pods, its bill and its holds.
-- needs: recent_days
with records as (
    select target, hour_of(start) as first_hour, hour_of("end") as last_hour, sum(hash(r)) as digest
    from request_records as r
    where "end" >= (select min(day_start) from days semi join recent_days using (day))
    group by all
),
targets as (
    select workload_window, sum(hash(w, h.digest)) as digest
    from target_windows as w
    join (select *, unnest(range(first_hour, last_hour + 1)) as hour from records) as h using (target, hour)
    group by all
),
lives as (
    select workload_window, day, sum(hash(pod_window, life_start, life_end)) as digest
    from billed
    semi join recent_days using (day)
    group by all
)
select workload_window, day, hash(targets.digest, lives.digest, inputs) as digest
from targets join lives using (workload_window) join sweep_inputs using (workload_window)
