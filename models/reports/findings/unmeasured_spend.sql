select 'warning' as severity, workload as subject, sum(cost) as cost,
    format('{} holds GPUs but has no telemetry for some of its time, so its busy time is unknown.', workload)
        as message,
    'Pull its engine or DCGM metrics from Prometheus, or load its requests.' as fix
from ledger_daily
where state = 'unmeasured' and in_view(day, cluster, team, service)
group by workload
