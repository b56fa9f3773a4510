-- One row per pod window, state and first payer, with its weight in that window.
with used as (
    select pod_window, u.hold_id, u.named_team, u.named_service, u.is_unrecorded, u.weight, v.hold as prewarm,
        if(u.state = 'prewarm', 'prewarm_' || v.verdict, u.state) as state,
        if(p.hold is null, u.caused_by, p.team) as caused_by
    from (
        from published_usage anti join inferred_usage using (pod_window) where day between $first_day and $last_day
        union all by name from inferred_usage
    ) as u
    left join verdicts as v using (hold)
    left join preemptors as p using (hold)
),
divided as (
    select u.* exclude (pod_window, state, weight), pod_window, e.owner, e.owner_rule, e.service as own_service,
        coalesce(u.state, if(e.has_gpu, 'unmeasured', 'general')) as state, coalesce(u.weight, 1) as weight
    from priced as e
    left join used as u using (pod_window)
),
names as materialized (
    select *, payer_of(named_team, named_service, null) as named_payer, service_of(named_service) as service_key,
        team_of(caused_by) as preemptor
    from (select distinct named_team, named_service, caused_by from divided)
)
select d.pod_window, d.state, d.hold_id, d.prewarm, n.preemptor,
    coalesce(n.named_payer, d.owner) as team,
    coalesce(n.service_key, d.own_service) as service,
    case
        when d.is_unrecorded then 'owner: unrecorded'
        when d.named_team is not null then 'record: team'
        when n.named_payer is not null then 'record: service'
        else d.owner_rule
    end as rule,
    d.state in ('standby', 'asleep')
        or (d.state = 'cold_start' and coalesce(d.named_team, d.named_service) is null) as is_standby,
    sum(d.weight)::bigint as weight
from divided as d
join names as n on n.named_team is not distinct from d.named_team
    and n.named_service is not distinct from d.named_service and n.caused_by is not distinct from d.caused_by
where d.weight > 0
group by all
