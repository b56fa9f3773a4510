-- One row per GPU model that was kept warm.
select coalesce(gpu_model, 'Not labelled') as gpu_model, sum(cost) as cost, sum(gpu_hours) as gpu_hours, sum(cost) / sum(gpu_hours) as cost_per_gpu_hour
from ledger_daily
where family = 'warm_hold' and gpu_hours > 0 and in_view(day, cluster, team, service)
group by gpu_model
order by cost desc, gpu_model
