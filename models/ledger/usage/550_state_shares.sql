-- One row a pod's window, state and claimant, weighted by time. Team and service are as the claimant gave them.
with unclaimed as (
    select pod_window, is_blind, sum(weight)::bigint as weight from held_time where hold is null group by all
    union all
    select pod_window, false, 3600000000000
    from evidence anti join segments using (pod_window)
),
by_evidence as materialized (
    select u.*, e.evidence, e.has_gpu,
        case when e.evidence = 'gpu' then round(u.weight * (1 - e.activity_seen))::bigint else 0 end as unseen,
        case when e.evidence = 'gpu' then round((u.weight - unseen) * e.activity)::bigint else 0 end as active
    from unclaimed as u
    join evidence as e using (pod_window)
)
select s.pod_window, 'serving' as state, w.team, w.service, sum(w.served)::bigint as weight
from swept as w join segments as s using (segment)
group by all
union all by name
select pod_window, 'serving' as state, busy_time as weight from segment_times where evidence = 'metrics'
union all by name
select pod_window, state, team, service, caused_by, weight,
    case when kind <> 'session' then hold_id end as hold_id, case when kind in ('prewarm', 'preemption') then hold end as hold
from held_time
where hold is not null
union all by name
select pod_window, 'active' as state, active as weight from by_evidence where active > 0
union all by name
select pod_window, 'unmeasured' as state, unseen as weight from by_evidence where unseen > 0
union all by name
select pod_window, weight - active - unseen as weight,
    case
        when is_blind then 'unmeasured'
        when evidence in ('requests', 'metrics') then 'standby'
        when evidence = 'gpu' then 'inactive'
        when has_gpu then 'unmeasured'
        else 'general'
    end as state
from by_evidence
