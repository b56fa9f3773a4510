-- An invoice with no ledger to divide it by.
with billed as (select distinct strftime(day, '%Y-%m') as month, lower(cluster) as cluster from billed_time)
select 'warning' as severity, i.cluster || ' in ' || i.month as subject, sum(i.amount) as cost,
    format('Cluster {} has an invoice for {} but no lines in the ledger, so the platform team pays all of it.', i.cluster, i.month)
        as message,
    'Check that the invoice spells the cluster as the ledger does, or load that month''s allocations or API calls.' as fix
from invoices as i
anti join billed as b on b.month = i.month and b.cluster = lower(i.cluster)
where picked('clusters', i.cluster) and in_period(last_day((i.month || '-01')::date))
group by i.month, i.cluster
having sum(i.amount) <> 0
