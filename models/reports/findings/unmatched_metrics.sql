select 'warning' as severity, null as cost,
    format('{:,} metric samples were not used, as they name {}: {}.', sum(samples),
        case fits when 'none' then 'pods that were not billed that day' else 'pods whose name is billed more than once' end,
        some_of(list(distinct concat_ws('/', cluster, name)))) as message,
    case fits
        when 'none' then 'OpenCost misses pods that live for a few minutes, unless the Prometheus that scrapes it is a source. '
            || 'Otherwise, check that the metrics spell the cluster, namespace and pod as OpenCost does.'
        else 'Give the metrics a namespace and a cluster: as columns, or with `cluster` <how>.'
    end as fix, 'prometheus' as setting
from unused_metrics
where fits <> 'no profile' and in_period(day) and (cluster is null or picked('clusters', cluster))
group by fits
