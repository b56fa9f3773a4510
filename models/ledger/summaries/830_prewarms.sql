-- One row per pre-warm and day; count pre-warms by `starts_here`. `team` is the requester. `estimated_unbilled_cost`
-- prices its time outside the pod's billed life, and is not in the ledger. `inferred_from` is `scale-up` or `schedule`
-- if it was not declared.
-- publish: by month, visible by team
-- needs: holds
with costs as (
    select day, prewarm as hold, sum(cost) as cost, sum(gpu_hours) as gpu_hours
    from watched_claims
    where prewarm is not null
    group by all
)
select h.day, h.hold_id, h.pod, coalesce(origin.cluster, h.cluster) as cluster, origin.workload, origin.owner,
    payer_of(h.team, h.service, coalesce(origin.owner, 'unassigned')) as team,
    coalesce(service_of(h.service), origin.service) as service,
    h.start, h."end", h.piece_start = h.start as starts_here, v.verdict, h.result,
    money(coalesce(costs.cost, 0)) as cost,
    money(coalesce(costs.gpu_hours, 0)) as gpu_hours,
    (micros(h.piece_start, h.piece_end) - coalesce(h.billed_micros, 0)) / 1e6 as unbilled_seconds,
    case
        when unbilled_seconds = 0 then 0
        when h.fits < 2 then unbilled_seconds * 1e6 * coalesce(h.gpus * origin.cost_per_gpu_micro, origin.cost_per_micro)
    end as estimated_unbilled_cost,
    h.inferred_from
from holds as h
join verdicts as v using (hold)
left join prewarm_workloads as origin using (hold)
left join costs on costs.day = h.day and costs.hold = h.hold
