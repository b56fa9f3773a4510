select 'warning' as severity, null::double as cost,
    format('{:,} holds name {}, which matches no billed pod {}. They carry no cost in the ledger.',
        sum(records)::bigint, some_of(list(distinct name)), day_range(min(day), max(day))) as message,
    'Load the allocations of those days. '
        || 'A pod too short-lived to be billed is estimated if its hold names a workload.' as fix
from unmatched
where kind = 'holds' and fits = 'none' and in_period(day)
having count(*) > 0
