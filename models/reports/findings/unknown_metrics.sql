select 'info' as severity, null as cost,
    format('{:,} metric samples were not used, as no profile names them: {}.', sum(samples), some_of(list(distinct name)))
        as message,
    'If they measure requests, tokens or GPU activity, name them <how>.' as fix, 'profiles.NAME' as setting
from unused_metrics
where fits = 'no profile' and in_period(day) and (cluster is null or picked('clusters', cluster))
having count(*) > 0
