-- One row a day and cluster whose bill was restated: the steps from OpenCost's figure to the ledger.
-- Shared GPUs and rates are in `billed_in`, the currency of OpenCost's figure.
-- publish: by month, visible to admins
select day, cluster, coalesce(x.billed_in, $currency) as billed_in,
    sum(shared_change) as shared_gpus, sum(rate_change) as rates, sum(currency_change) as currency
from pod_windows
left join cluster_exchange as x using (day, cluster)
where shared_change <> 0 or rate_change <> 0 or currency_change <> 0
group by all
