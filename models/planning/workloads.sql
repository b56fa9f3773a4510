-- One row a workload that the filters touch, with all the services that it works for.
select workload, min(cluster) as cluster, list(distinct service order by service) as services,
    arg_max(gpu_model, day) as gpu_model, max(day) as last_day
from ledger_daily
where in_period(day) and workload is not null and state not in ('idle', 'overhead')
group by workload
having bool_or(picked('clusters', cluster) and picked('teams', team) and picked('services', service))
order by workload
