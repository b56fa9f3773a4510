-- A closed month's adjustment is computed under its own settings, so the ledger is taken from that.
with invoiced as (select month, name_key(cluster) as key, sum(amount) as amount from invoices group by all),
adjusted as (select month, min(cluster) as cluster, sum(amount) as gap from month_adjustments group by month, name_key(cluster))
select 'warning' as severity, a.cluster || ' in ' || a.month as subject, abs(gap) as cost,
    format('The invoices of {} for {} come to {:,.2f} {}, and its ledger to {:,.2f}. The teams pay the invoices.',
        a.cluster, a.month, amount::double, $currency, (amount - gap)::double) as message,
    'Look for an item that is loaded twice or missing, a wrong currency, or hours without a bill. '
        || 'If the gap is real, load rates or raise invoice_tolerance <how>.' as fix, 'finance' as setting
from adjusted as a
join invoiced as i on i.month = a.month and i.key = name_key(a.cluster)
anti join unset_prices as u on u.cluster = a.cluster and strftime(u.day, '%Y-%m') = a.month
where amount <> gap and abs(gap) > $invoice_tolerance * abs(amount - gap)
    and picked('clusters', a.cluster) and in_period(last_day((a.month || '-01')::date))
