-- One row per day and cluster whose bill was restated: the steps from OpenCost's figure to the ledger.
-- Time, shared GPUs and rates are in `billed_in`, the currency of OpenCost's figure.
-- publish: by month, visible to admins
select day, cluster, coalesce(x.billed_in, c.currency, $currency) as billed_in,
    money(coalesce(sum(change), 0)) as time, coalesce(sum(shared_change), 0) as shared_gpus,
    coalesce(sum(rate_change), 0) as rates, coalesce(sum(currency_change), 0) as currency
from (
    select day, cluster, shared_change, rate_change, currency_change
    from pod_windows
    where shared_change <> 0 or rate_change <> 0 or currency_change <> 0
    union all by name
    from time_changes
)
left join cluster_exchange as x using (day, cluster)
left join (select cluster as cluster_key, currency from cluster_currencies) as c on c.cluster_key = name_key(cluster)
group by 1, 2, 3
