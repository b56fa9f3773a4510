select 'warning' as severity, workload as subject, sum(cost) as cost,
    format('{} is set to follow a workload that had no bill of its own {}, so it was costed on its own.',
        workload, day_range(min(day), max(day))) as message,
    'Correct `follows` <how>. It must name a workload that follows no other.' as fix, 'workloads' as setting
from evidence_findings
where finding = 'follows_nothing' and in_period(day) and picked('clusters', cluster)
group by workload
