select 'warning' as severity, null::double as cost,
    format('{} shows GPU activity but is billed for no GPU between {} and {}, so that cost lands in idle.',
        workload, min(day), max(day)) as message,
    'OpenCost prices only nvidia.com/gpu requests. With MIG, use the single strategy, which offers slices by that name.'
        as fix
from bill_doubts
where doubt = 'gpu_without_cost' and in_period(day) and picked('clusters', cluster)
group by workload
