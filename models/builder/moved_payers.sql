-- One row per day, cluster and first payer of a month compacted in format 1 or 2: who now has most of its time.
with moves as (
    select day, cluster, one.team, one.service, payer_of(one.named_team, one.named_service, owner_now) as team_now,
        coalesce(service_of(one.named_service), p.service_now) as service_after, workload, sum(one.part) as time
    from (select *, unnest(payers) as one from compacted_pods) as p
    group by all
)
select day, cluster, team, service, unnest(arg_max(
    {'team_now': team_now, 'service_now': service_after, 'workload': workload},
    (time, team_now, service_after, workload)
))
from moves
group by day, cluster, team, service
