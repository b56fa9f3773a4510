select 'warning' as severity, cluster as subject, sum(cost) as cost,
    format('In {}, pods with no GPU in the bill ran beside shared cards ({}) {}. Any that held a '
        || 'part paid nothing for it, and the part counts as idle.',
        cluster, some_of(list(distinct coalesce(gpu_model, 'unknown'))), day_range(min(day), max(day))) as message,
    'Pull Prometheus, which knows what each pod asked for, or set mig or gpu_share <how>.' as fix,
    'workloads.PATTERN' as setting
from bill_findings
where finding = 'unseen_card_parts' and in_period(day) and picked('clusters', cluster)
group by cluster
