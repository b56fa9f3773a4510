select 'warning' as severity, null::double as cost,
    format('{:,} requests name {}, which fit no billed pod on {} to {}. They carry no cost.',
        sum(records)::bigint, some_of(list(distinct name)), min(day), max(day)) as message,
    'Load the allocations of those days, correct the names, or map the model under [models].' as fix
from unmatched
where kind = 'requests' and fits = 'none' and in_period(day)
having count(*) > 0
