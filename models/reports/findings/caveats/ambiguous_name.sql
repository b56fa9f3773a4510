select 'warning' as severity, null::double as cost,
    format('{:,} {} name {}, which matches several pods or workloads, so they were not assigned.',
        sum(records)::bigint, kind, some_of(list(distinct name))) as message,
    'Add a namespace or cluster column, or set one <how>.' as fix, 'set' as flag,
    if(kind = 'requests', 'Some requests match several pods or workloads. If they are part of its traffic, '
        || 'the figure is incomplete.', null) as caveat,
    (select list(distinct workload) from unmatched_suspects where fits = 'several' and in_period(day)) as workloads,
    list(distinct service) as services
from unmatched
where fits = 'several' and in_period(day)
group by kind
