-- One row per name in the bills, and whether it fits the one that was given.
select 'workload' as role, workload as name, bool_or(names_workload(name_key($workload), name_key(name))) as fits
from workload_names
group by all
union all
select distinct 'team', team, null from (select team from payer_days union select owner from pods)
union all
select distinct 'cluster', cluster, fits($cluster, cluster) from billed_time where not is_api(cluster)
union all
select 'gpu_model', gpu_model, fits_gpu($gpu_model, gpu_model)
from (select gpu_model from pods union select gpu_model from nodes_daily)
where gpu_model is not null
order by all
