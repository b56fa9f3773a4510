-- One row per frame in which a card was shared or a rate applied, with the sums of its `pods` and of its `nodes`.
with pods as (
    select frame, bool_or(is_shared) as is_shared, bool_or(is_rated) as is_rated,
        sum(listed_cost) as listed, sum(shared_cost) as shared, sum(rated_cost) as rated,
        sum(shared_cost) filter (where is_within_assets) as shared_within,
        sum(rated_cost) filter (where is_within_assets) as rated_within
    from priced_pods
    group by frame
),
listed_nodes as (
    select frame, bool_or(hourly is not null) as is_rated, count(rated_cost) = count(*) as is_priced,
        bool_or(has_card_price) as is_shared,
        money(sum(gpu_cost)) as listed, money(sum(rated_cost)) as rated
    from cards
    where is_listed
    group by frame
)
select frame, p.is_shared or n.is_shared as is_shared, coalesce(p.is_rated or n.is_rated, false) as is_rated, p as pods, n as nodes
from pods as p
full join listed_nodes as n using (frame)
where p.is_shared or n.is_shared or p.is_rated or n.is_rated
