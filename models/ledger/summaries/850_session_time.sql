-- One row a day, workload and payer: GPU-hours of requests inside their own session's hold, and of the hold
-- between them. Only request records can tell whose session was busy, so other evidence is left out.
-- publish: by month, visible by team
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
select day, cluster, workload, coalesce(r.to_team, team) as team, service,
    sum((used * coalesce(r.weight / r.total, 1))::decimal(38, 15))::double as used_gpu_hours,
    sum((held * coalesce(r.weight / r.total, 1))::decimal(38, 15))::double as held_gpu_hours
from paid
left join recharge_parts as r using (day, team, service, workload)
group by all
