select workload, arg_max(gpu_model, (hours, gpu_model)) as gpu_model
from (
    select workload, gpu_model, sum(gpu_hours) as hours
    from ledger_daily
    where in_period(day) and workload is not null and gpu_model is not null
    group by all
)
group by workload
