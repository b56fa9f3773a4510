-- Under a twentieth of the workload's cost is taken for pods that were starting. A neighbour with outcomes of
-- its own is explained by them, and a service that already pays for the neighbours has its whole cost.
with served as (select workload, sum(cost) as served_cost from serving_costs where in_period(day) group by all),
beside as (
    select u.*
    from unexplained_gpus as u
    where in_period(day) and picked('clusters', cluster) and (
        service not in (select service from outcome_payers)
        or (workload, service) in (select (workload, service) from pods where in_period(day))
    )
),
-- A neighbour of several workloads is at stake once.
shared as (select *, cost / count(*) over (partition by day, neighbour, service) as part from beside)
select 'warning' as severity, workload as subject, sum(part) as cost,
    format('GPU pods of {} ran beside {} with no requests or engine''s metrics. If they are part of it, '
        || 'its unit costs are too low.',
        some_of(list(distinct neighbour)), workload) as message,
    'If they are, give them its name and a `replica_label`, or `follows`, <how>. If not, pull their metrics.' as fix,
    'workloads.PATTERN' as setting,
    'GPU pods beside it have no telemetry. If they are part of it, the figure is too low.' as caveat,
    [workload] as workloads,
    if(count(distinct service) = 1, [any_value(service)], null) as spared_services, true as is_about_price
from shared
join served using (workload)
group by workload, served_cost
having sum(shared.cost) > 0.05 * served_cost
