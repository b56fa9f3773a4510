select 'warning' as severity, workload as subject, cost,
    format('{} is set to follow a workload that had no bill of its own {}, so it was costed on its own.',
        workload, days) as message,
    'Correct `follows` <how>. It must name a workload that follows no other.' as fix, 'workloads' as setting
from cases_of('evidence_findings', 'follows_nothing')
