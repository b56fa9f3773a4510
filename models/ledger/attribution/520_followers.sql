-- One row per follower window and lead, with that lead's `part` of the leads' summed cost.
-- `follows` names the leads of a replica, or the workload that a router serves.
with pairs as materialized (
    select f.*, l.pod, l.workload, greatest(l.cost, 0) as cost
    from (select pod_window, is_router, cost as own_cost, gpu_hours, unnest(leads) as lead_window from billed) as f
    join billed as l on l.pod_window = f.lead_window
),
in_replicas as materialized (
    select pod_window, lead_window, some_of(list(pod) over same) as follows, own_cost, gpu_hours,
        coalesce(cost / nullif(sum(cost) over same, 0), 1 / count(*) over same) as part
    from pairs
    where not is_router
    window same as (partition by pod_window)
),
served as (
    select pod_window, lead_window, workload as follows, own_cost, cost + coalesce(carried, 0) as cost
    from pairs
    left join (select lead_window, sum(money(greatest(own_cost, 0) * part)) as carried from in_replicas group by all)
        using (lead_window)
    where is_router
)
select pod_window, lead_window, follows, part, money(own_cost * part) as cost, money(gpu_hours * part) as gpu_hours,
    money(0) as router_cost
from in_replicas
union all
select pod_window, lead_window, follows, coalesce(cost / nullif(sum(cost) over same, 0), 1 / count(*) over same) as part,
    0, 0, money(own_cost * part)
from served
window same as (partition by pod_window)
