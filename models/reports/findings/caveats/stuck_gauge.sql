select 'warning' as severity, workload as subject, sum(stuck_cost) as cost,
    format('{} reported running requests while no token moved, last on {}. That time is booked as serving, '
        || 'and was probably idle.', workload, max(day)) as message,
    'Restart the pod: vLLM''s gauge can stay high after requests are aborted.' as fix,
    'Its engine''s gauge was stuck for a time, so its busy time and working cost are too high.' as caveat,
    [workload] as workloads, []::varchar[] as services
from serving_costs
where stuck_cost is not null and in_period(day) and picked('clusters', cluster)
group by workload
