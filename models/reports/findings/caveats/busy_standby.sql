select 'warning' as severity, workload as subject, cost,
    format('{} is booked as standby for whole windows {} in which its GPU was over 20% active. '
        || 'Some of its work is not being recorded.', workload, days) as message,
    'Load the requests of all its callers, and map every model and adapter that it serves <how>.' as fix,
    'models' as setting,
    'Its GPUs were busy with work that no record shows, so its cost may belong to others too.' as caveat,
    [workload] as workloads
from cases_of('evidence_findings', 'busy_standby')
