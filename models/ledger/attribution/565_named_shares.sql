-- One row a pod's window, state and claimant, with the team and service that the records spell, if any.
-- It is all that `compact` keeps of how the money divides, so it must not depend on who pays.
-- view
with users as (
    select workload_window, team, service, is_by_tokens, sum(weight) / max(total) as fraction from user_weights group by all
)
select s.pod_window, s.state, s.hold_id, s.prewarm, s.caused_by,
    case when u.fraction is null then s.team else u.team end as named_team,
    case when u.fraction is null then s.service else u.service end as named_service,
    coalesce(round(s.weight * u.fraction)::bigint, s.weight) as weight
from state_shares as s
join evidence as e using (pod_window)
left join users as u on u.workload_window = case when s.state in ('serving', 'active', 'unmeasured') then e.workload_window end
    and (u.is_by_tokens or e.evidence <> 'requests')
