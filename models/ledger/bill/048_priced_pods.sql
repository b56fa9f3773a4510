-- One row per pod and window that may hold a GPU, in its cluster's currency: its hours of a whole card, their cost at
-- the node's price, and their cost at the company's rate. Each is OpenCost's figure where nothing else is known.
with parts as (
    select p.*, c.card_price, c.hourly, c.is_tied, c.card_hours as node_hours, c.devices_a_card,
        p.node is null or c.is_listed as is_within_assets,
        coalesce(p.hours_lived * p.shares, if(p.gpu_hours > 0, p.gpu_hours, p.hours_lived)) as unit_hours,
        -- Under MIG's mixed strategy, each profile is time-sliced by itself. A pod may hold several of one.
        greatest(list_sort([
            one for one in c.sliced_profiles if coalesce(p.configured_slices, p.mig_slices, c.only_slices) % one.slices = 0
        ])[-1].replicas, c.replicas) as slice_replicas,
        case
            when p.configured_share is not null then unit_hours * p.configured_share
            when p.configured_slices is not null then unit_hours * least(p.configured_slices / c.card_slices, 1) / slice_replicas
            when c.single_slices is not null then unit_hours * c.single_slices / c.card_slices / c.replicas
            when p.mig_slices is not null then p.hours_lived * p.mig_slices / c.card_slices / slice_replicas
            when p.gpu_hours = 0 and c.only_slices is not null then unit_hours * c.only_slices / c.card_slices / slice_replicas
            when c.replicas > 1 then unit_hours / c.replicas
            when c.is_listed and not c.is_mixed and p.shares is null then p.hours_lived * p.claimed_cards
        end as part_hours
    from gpu_pods as p
    join cards as c using (frame, machine)
),
oversubscribed as (
    select *, sum(coalesce(part_hours, gpu_hours)) over (partition by frame, machine) as reserved_hours,
        -- OpenCost samples every few minutes, so a pod and its successor can overlap a little.
        case when reserved_hours > 1.1 * node_hours and node_hours > 0 then node_hours / reserved_hours end as scale_down
    from parts
),
restated as (
    select *, part_hours is not null or scale_down is not null as is_shared,
        coalesce(part_hours, gpu_hours) * coalesce(scale_down, 1) as hours,
        coalesce(card_price, gpu_cost / nullif(gpu_hours, 0) * devices_a_card) as price,
        case when is_shared then coalesce(money(hours * price), gpu_cost) else gpu_cost end as shared_cost,
        hourly is not null and hours <> 0 as is_rated
    from oversubscribed
)
select line, frame, machine, day, cluster, node, workload, is_within_assets, is_shared, is_rated,
    gpu_cost as listed_cost, shared_cost, if(is_rated, money(hours * hourly), shared_cost) as rated_cost,
    if(is_shared, money(hours), gpu_hours) as gpu_hours,
    hours / scale_down - hours as excess_hours, (hours / scale_down - hours) * coalesce(hourly, price) as excess_cost,
    is_rated and is_tied as is_tied,
    -- It holds a GPU, or a part of one, that nothing prices.
    rated_cost = 0 and not is_rated and if(is_shared, price is null, has_unbilled_usage or shares > 0) as is_unpriced
from restated
