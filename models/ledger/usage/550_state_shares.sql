-- One row per pod's window, state and claimant, weighted by time. Team and service are as the claimant gave them.
with unclaimed as (
    select h.pod_window, is_blind, sum(weight)::bigint as weight, sum(if(is_blind, 0, least(t.asleep, weight)))::bigint as asleep
    from held_time as h
    join segment_times as t using (segment)
    where hold is null
    group by all
    union all
    select pod_window, false, 3600000000000, 0
    from evidence anti join segments using (pod_window)
),
by_evidence as materialized (
    select u.*, e.evidence, e.has_gpu,
        case when e.evidence = 'gpu' then round(u.weight * (1 - e.activity_seen))::bigint else 0 end as unseen,
        case when e.evidence = 'gpu' then round((u.weight - unseen) * e.activity)::bigint else 0 end as active
    from unclaimed as u
    join evidence as e using (pod_window)
)
select pod_window, 'serving' as state, team, service, sum(served)::bigint as weight from swept group by all
union all by name
select pod_window, 'serving' as state, busy_time - unproven as weight from segment_times where evidence = 'metrics'
union all by name
select pod_window, 'unmeasured' as state, unproven as weight from segment_times where unproven > 0
union all by name
select pod_window, 'asleep' as state, asleep as weight from unclaimed where asleep > 0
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
select pod_window, weight - active - unseen - asleep as weight,
    case
        when is_blind then 'unmeasured'
        when evidence in ('requests', 'metrics') then 'standby'
        when evidence = 'gpu' then 'inactive'
        when has_gpu then 'unmeasured'
        else 'general'
    end as state
from by_evidence
