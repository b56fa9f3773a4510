-- One row per frame and machine, in whole cards. OpenCost counts a node's slices under MIG's single strategy, and its
-- shares where only the capacity tells, but the node's GPU cost is that of its cards either way.
with counted as (
    select m.*, h.card_slices, h.only_slices, h.is_mixed, h.sliced_profiles, h.product, r.hourly, r.is_tied,
        coalesce(h.single_slices, case when not h.is_mixed then m.billed_slices end)::integer as single_slices,
        case
            when h.nvidia_replicas > 1 and h.labelled_count > 0 then h.labelled_count
            when h.gke_replicas > 1 and m.gpu_count % h.gke_replicas = 0 then m.gpu_count / h.gke_replicas
            else m.gpu_count
        end as devices,
        greatest(coalesce(h.nvidia_replicas, h.gke_replicas, m.node_shares / nullif(m.gpu_count, 0)), 1) as replicas
    from machines as m
    join hardware as h using (hardware)
    left join hardware_rates as r using (hardware)
),
sliced as (
    select *,
        case
            when single_slices is null or single_slices >= card_slices then 1
            when coalesce(devices % (card_slices // single_slices), 0) = 0 then card_slices // single_slices
            -- The smallest profile with twice the memory fits four times.
            when single_slices = 1 and devices % 4 = 0 then 4
            else 1
        end as devices_a_card,
        gpu_hours * coalesce(devices / nullif(gpu_count, 0), 1) / devices_a_card as card_hours
    from counted
),
-- The provider `custom` has one price for any GPU, and gives it to each slice. It is a card's if whole cards have it too.
checked as (
    select * replace (if(has_card_price, gpu_cost / devices_a_card, gpu_cost) as gpu_cost)
    from (
        select *, coalesce(provider = 'custom' and devices_a_card > 1, false) as is_priced_by_slice,
            is_priced_by_slice and bool_or(devices_a_card = 1) over (partition by day, cluster, round(listed_price, 3))
                as has_card_price
        from sliced
    )
)
select * exclude (labels, node_labels), gpu_cost / nullif(card_hours, 0) as card_price,
    coalesce(card_hours * hourly, gpu_cost) as rated_cost
from checked
