-- One row a day, cluster and first payer at compaction: who now has most of its time, and how it was repriced.
with parts as (
    select *, one.weight / sum(one.weight) over (partition by pod_window) as part
    from (select * exclude (shares, payers, leads), unnest(shares) as one, unnest(payers) as payer from placed)
),
moves as (
    select day, cluster, payer.team as team, payer.service as service,
        payer_of(one.named_team, one.named_service, owner_now) as team_now,
        coalesce(service_of(one.named_service), parts.service_now) as service_after, workload_now,
        sum(part) as time, sum(money(cost * part)) as cost, sum(money(cost_now * part)) as cost_now
    from parts
    group by all
)
select day, cluster, team, service,
    unnest(arg_max(
        {'team_now': team_now, 'service_now': service_after, 'workload_now': workload_now},
        (time, team_now, service_after, workload_now)
    )),
    if(sum(cost_now) = sum(cost), 1, sum(cost_now) / nullif(sum(cost), 0)) as cost_ratio
from moves
group by day, cluster, team, service
