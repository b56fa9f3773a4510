-- One row a day, workload and first payer: GPU-hours of requests inside their own session's hold, and of the hold
-- between them. Only request records can tell whose session was busy, so other evidence is left out.
-- publish: by month, visible to admins
with times as (
    select s.pod_window, w.team, w.service, w.served as used, 0 as held
    from swept as w join segments as s using (segment)
    where w.in_own_session
    union all
    select pod_window, team, service, 0, weight from held_time where kind = 'session' and session_id is not null
),
summed as (select pod_window, team, service, sum(used) as used, sum(held) as held from times group by all),
paid as (
    select e.day, e.cluster, e.namespace, e.workload,
        payer_of(t.team, t.service, e.owner) as team, coalesce(service_of(t.service), e.service) as service,
        t.used / 1000 / micros(e.life_start, e.life_end) * e.replica_gpu_hours as used,
        t.held / 1000 / micros(e.life_start, e.life_end) * e.replica_gpu_hours as held
    from summed as t
    join evidence as e using (pod_window)
    where e.evidence = 'requests'
)
select day, cluster, workload, team, service,
    sum(used::decimal(38, 15))::double as used_gpu_hours, sum(held::decimal(38, 15))::double as held_gpu_hours
from paid
group by all
