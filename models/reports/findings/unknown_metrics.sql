select 'info' as severity, null as cost,
    format('{:,} metric samples were not used, as no profile names them: {}{}.', sum(samples),
        array_to_string(list_sort(list(distinct name))[:3], ', '),
        case when count(distinct name) > 3 then ' and others' else '' end) as message,
    'If they measure requests, tokens or GPU activity, name them under [profiles.NAME].' as fix
from unused_metrics
where fits = 'no profile' and in_period(day) and (cluster is null or picked('clusters', cluster))
having count(*) > 0
