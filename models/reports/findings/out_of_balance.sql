with lines as (select day, cluster, sum(cost) as cost from ledger_daily group by all),
bill as (select day, cluster, sum(cost) as cost from bill_windows group by all)
select 'error' as severity, cluster || ' on ' || day as subject, bill.cost - coalesce(lines.cost, 0) as cost,
    format('The ledger of {} on {} does not add up to the bill.', cluster, day) as message,
    'Rebuild the ledger <how>, and report it if that does not help.' as fix, 'rebuild' as command
from bill
left join lines using (day, cluster)
where bill.cost <> coalesce(lines.cost, 0) and in_period(day) and picked('clusters', cluster)
