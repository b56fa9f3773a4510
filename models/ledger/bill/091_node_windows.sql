-- One row per node and frame, priced as the bill is, beside what its pods were billed.
-- Only where the bill covers the whole frame node by node: elsewhere the difference would not be idle.
-- needs: cards
with reserved as (
    select frame, machine, sum(gpu_hours) as gpu_hours, sum(rated_cost) as gpu_cost,
        sum(excess_hours) as excess_hours, sum(excess_cost) as excess_cost, bool_or(is_unpriced) as has_unpriced_pods
    from priced_pods
    group by all
)
select n.day, n.cluster, n.node, n.frame, n.node_type, n.gpu_model, n.devices / n.devices_a_card as gpu_count,
    coalesce(x.exchange, 1) as unit_worth,
    money(n.card_hours) as gpu_hours,
    money(n.rated_cost * unit_worth) as gpu_cost,
    coalesce(r.gpu_hours, 0) as allocated_gpu_hours,
    money(coalesce(r.gpu_cost, 0) * unit_worth) as allocated_gpu_cost,
    r.excess_hours, r.excess_cost * unit_worth as excess_cost,
    allocated_gpu_hours <= 1.1 * n.card_hours and r.has_unpriced_pods is not true and n.rated_cost is not null as is_sound
from cards as n
left join reserved as r using (frame, machine)
left join cluster_exchange as x on x.day = n.day and x.cluster = n.cluster
anti join (from priced_pods where node is null and gpu_hours > 0) as unplaced on unplaced.frame = n.frame
where n.is_listed and n.is_billed_whole
