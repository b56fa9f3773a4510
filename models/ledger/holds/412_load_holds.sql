-- One row per day and `load` hold derived from a file's samples of a GPU or engine pod's scheduled and ready times.
-- Readiness can flap, so it ends at the first ready time. It yields to any loaded `load` hold that it overlaps.
-- needs: samples
with moments as materialized (
    select distinct pod_day, signal, make_timestamp(round(value * 1e6)::bigint) as moment
    from samples
    where signal in ('scheduled_at', 'ready_at') and value between 1 and 1e10
),
loads as (
    select r.pod_day, s.moment as scheduled, min(r.moment) as ready
    from (from moments where signal = 'ready_at') as r
    asof join (from moments where signal = 'scheduled_at') as s on s.pod_day = r.pod_day and r.moment >= s.moment
    group by all
    having ready <= scheduled + interval 2 hour
),
pods as (
    select distinct hash(day, cluster, namespace, pod) as pod_day, day, cluster, namespace, pod, workload
    from own_evidence
    where gpu_hours > 0 or evidence in ('requests', 'metrics')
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
