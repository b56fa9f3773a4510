-- One row per workload and model, for the workloads in view that held several models.
select workload, model, sum(cost) as cost, sum(gpu_hours) as gpu_hours
from model_costs
where in_period(day) and picked('clusters', cluster)
    and workload in (select workload from ledger_daily where in_view(day, cluster, team, service))
group by workload, model
qualify count(model) over (partition by workload) > 1
order by workload, cost desc, model
