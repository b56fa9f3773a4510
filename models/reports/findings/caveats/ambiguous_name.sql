select 'warning' as severity, null::double as cost,
    format('{:,} {} name {}, which fit several pods or workloads, and were given to none.',
        sum(records)::bigint, kind, some_of(list(distinct name))) as message,
    'Add a namespace or cluster column, or set one <how>.' as fix, 'set' as flag,
    if(kind = 'requests', 'Some requests fit several pods or workloads. If they are its own, the figure is incomplete.', null)
        as caveat,
    (select list(distinct workload) from unmatched_suspects where fits = 'several' and in_period(day)) as workloads,
    list(distinct service) as services
from unmatched
where fits = 'several' and in_period(day)
group by kind
