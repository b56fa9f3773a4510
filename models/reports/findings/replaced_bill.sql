-- A bill that is exported again tends to keep its name, so another name may be another part of it.
-- That is likely where the two together would come nearer to the ledger.
with gaps as (select month, name_key(cluster) as key, sum(amount) as gap from month_adjustments group by all)
select if(abs(gap + replaced) < abs(gap), 'warning', 'info') as severity, cluster || ' in ' || r.month as subject,
    replaced as cost,
    format('The cloud bill of {} for {} comes from {} alone. It replaced the {:,.2f} {} of {}, and did not add to it.',
        cluster, r.month, name, old_amount::double, coalesce(old_currency, $currency), old_name) as message,
    format('If they are parts of one bill, load them again in one command, or each under an item of its own. '
        || 'If the later file is the whole bill, undo load {}.', old_load_id) as fix
from (select *, if(coalesce(old_currency, $currency) = $currency, old_amount, null) as replaced from replaced_invoices) as r
left join gaps as g on g.month = r.month and g.key = name_key(r.cluster)
where name_key(item) = 'cloud bill' and name <> old_name and not regexp_matches(name, ' and \d+ more$')
    and picked('clusters', cluster) and in_period(last_day((r.month || '-01')::date))
