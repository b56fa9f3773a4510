select 'warning' as severity, null::double as cost,
    format('{:,} {} name {}, which fit several pods or workloads, and were given to none.',
        sum(records)::bigint, kind, some_of(list(distinct name))) as message,
    'Add a namespace or cluster column, or set one with --set.' as fix
from unmatched
where fits = 'several' and in_period(day)
group by kind
