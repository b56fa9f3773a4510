select 'warning' as severity, sum(missing_cost) as cost, cluster as subject,
    format('In {}, pods that ran all the time were billed {:g} minutes short of each window between {} and {}, '
        || 'so the bill is about {:.2f} too low.',
        cluster, round(max(short_seconds) / 60, 1), min(day), max(day), sum(missing_cost)::double) as message,
    'OpenCost loses its first step on Prometheus 3 and Mimir. Upgrade it, and pull those days again. If that does not '
        || 'help, set its query resolution to 60 s, which leaves a minute. An invoice adds the rest to the statement.' as fix,
    'Its pods were billed a few minutes short of each hour, so its cost is too low.' as caveat,
    list(distinct workload) as workloads, []::varchar[] as services, true as is_about_price
from short_hours
where in_period(day) and picked('clusters', cluster)
group by cluster
