-- One row a pod's window, state and first payer, with its weight in that window.
with divided as (
    select s.*, e.owner, e.owner_rule, e.service as own_service
    from named_shares as s
    join evidence as e using (pod_window)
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
        when d.named_team is not null then 'record: team'
        when n.named_payer is not null then 'record: service'
        else d.owner_rule
    end as rule,
    d.state = 'standby' or (d.state = 'cold_start' and coalesce(d.named_team, d.named_service) is null) as is_standby,
    sum(d.weight)::bigint as weight
from divided as d
join names as n on n.named_team is not distinct from d.named_team
    and n.named_service is not distinct from d.named_service and n.caused_by is not distinct from d.caused_by
where d.weight > 0
group by all
