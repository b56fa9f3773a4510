-- One row a workload that the filters touch, with the services that it works for.
select workload, list(distinct service order by service) as services, max(gpu_model) as gpu_model,
    sum(gpu_hours) > 0 as has_gpus
from ledger_daily
where in_view(day, cluster, team, service) and workload is not null and state not in ('idle', 'overhead')
group by workload
order by workload
