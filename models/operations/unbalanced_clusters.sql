-- Clusters whose published ledger, line by line, is not the sum of the allocations in force as priced, or of its calls.
with parts as (
    select cluster, sum(total_cost) as cost
    from raw.allocations as a
    semi join current_windows(timestamp '1970-01-01', timestamp '9999-01-01') as w
        on w.load_id = a.load_id and w.cluster = a.cluster and w.window_start = a.window_start
        and w.namespace is not distinct from a.namespace
    group by cluster
    union all
    select cluster, sum(time + shared_gpus + rates + currency) from published_price_steps group by cluster
    union all
    select cluster, sum(cost) from published_bill_windows where is_api(cluster) group by cluster
),
bill as (select cluster, sum(cost) as cost from parts group by cluster),
lines as (select cluster, sum(cost) as cost from published_ledger group by cluster)
select 'out_of_balance' as code, 'error' as severity, (coalesce(bill.cost, 0) - coalesce(lines.cost, 0))::double as cost,
    format('The ledger of {} adds up to {}, and its allocations to {}.',
        cluster, coalesce(lines.cost, 0)::varchar, coalesce(bill.cost, 0)::varchar) as message,
    'Run `goodspend rebuild`, and report it if that does not help.' as fix, 1 as cases
from bill
full join lines using (cluster)
where coalesce(bill.cost, 0) <> coalesce(lines.cost, 0)
