-- One row per pod's window, state and claimant, weighted by time: all that is needed to divide the bill.
-- Teams and services are as the records spell them. The state `prewarm` gets its verdict when it is priced.
-- publish: by day, visible to admins
-- view
with users as (
    select workload_window, team, service, is_by_tokens, false as is_unrecorded,
        max(recorded) * (sum(weight) / max(total)) as fraction
    from user_weights
    group by all
    union all
    select distinct workload_window, null, null, is_by_tokens, true, 1 - recorded from user_weights where recorded < 1
)
select e.day, s.pod_window, s.state, s.hold_id, s.hold, s.caused_by, coalesce(u.is_unrecorded, false) as is_unrecorded,
    case when u.fraction is null then s.team else u.team end as named_team,
    case when u.fraction is null then s.service else u.service end as named_service,
    sum(coalesce(round(s.weight * u.fraction)::bigint, s.weight))::bigint as weight
from state_shares as s
join evidence as e using (pod_window)
left join users as u on u.workload_window = case when s.state in ('serving', 'active', 'unmeasured') then e.workload_window end
    and (u.is_by_tokens or e.evidence <> 'requests')
where s.weight > 0
group by all
