-- One row per day and `load` hold derived from a file's samples of a GPU or engine pod's scheduled and ready times.
-- Readiness can flap, so it ends at the first ready time. It yields to any loaded `load` hold that it overlaps.
-- The ready time is sampled only once it has passed, so a day reads on for as long as a load can last.
-- needs: metric_origins
with sampled as (
    select cluster, namespace, pod, n.signal, time, arg_max(value, (load_id, m.rowid)) as value
    from raw.metrics as m
    join (from metric_names where signal in ('scheduled_at', 'ready_at')) as n using (name)
    where time between $start and $last_day_end + interval 130 minute
    group by cluster, namespace, pod, name, n.signal, series, time
),
moments as materialized (
    select distinct o.pod_day, s.signal, make_timestamp(round(value * 1e6)::bigint) as moment
    from sampled as s
    join (select distinct * exclude (name, samples, origin, signal, rank) from metric_origins) as o
        on o.pod = s.pod and o.cluster is not distinct from s.cluster and o.namespace is not distinct from s.namespace
    where value between 1 and 1e10 and time between o.day_start - interval 10 minute and o.day_end + interval 130 minute
),
loads as (
    select r.pod_day, s.moment as scheduled, min(r.moment) as ready
    from (from moments where signal = 'ready_at') as r
    asof join (from moments where signal = 'scheduled_at') as s on s.pod_day = r.pod_day and r.moment >= s.moment
    group by all
    having ready <= scheduled + interval 2 hour
),
serving as (
    select day, workload from published_coverage
    union select day, workload from named_pods
    union select day, workload from target_workloads where is_certain
),
pods as (
    select distinct hash(day, cluster, namespace, pod) as pod_day, day, cluster, namespace, pod, workload
    from billed
    where gpu_hours > 0 or (day, workload) in (select (day, workload) from serving)
),
derived as (
    select hash(l.pod_day, l.scheduled) as hold, strftime(l.scheduled, 'load/%Y%m%dT%H%M%S') as hold_id,
        'load' as kind, true as derived, p.cluster, p.namespace, p.pod, p.workload,
        greatest(l.scheduled, d.day_start) as start, least(l.ready, d.day_end) as "end"
    from loads as l
    join pods as p using (pod_day)
    join days as d using (day)
)
select h.*
from derived as h
anti join (from loaded_holds where kind = 'load') as other
    on other.pod = h.pod and other.start < h."end" and other."end" > h.start
    and coalesce(other.namespace = h.namespace, true) and coalesce(other.cluster = h.cluster, true)
where h.start < h."end"
