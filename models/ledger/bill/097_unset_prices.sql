-- One row per day, cluster and GPU model whose price nobody set, and that no rate fits. `price` is OpenCost's.
-- Off the clouds, OpenCost's provider is `custom`, or has no name. Its stock GPU price is 0.95, and before June 2026
-- it scaled a whole GPU node down to its stock price of one core.
-- publish: by month, visible to admins
-- needs: cards
select day, cluster, regexp_replace(product, '-(MIG-.*|SHARED)$', '') as gpu_model, round(max(listed_price), 4) as price,
    coalesce(billed_in, $currency) as currency
from cards
left join cluster_exchange using (day, cluster)
where hourly is null and coalesce(provider, 'custom') = 'custom' and (
    abs(listed_price - 0.95) < 0.0005 or abs(node_hourly - 0.031611) < 0.001
    or provider = 'custom' and (
        listed_price < 0.03
        or listed_price > 50 and coalesce(billed_in, $currency) in ('USD', 'EUR', 'GBP', 'CHF', 'CAD', 'AUD')
        or is_priced_by_slice and not has_card_price
    )
)
group by all
