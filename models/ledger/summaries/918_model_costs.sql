-- One row per day, workload and model that its engines named, with the cost of the pods that held it.
-- In a workload with several models, `model` is empty for the windows of pods that named none.
-- publish: by month, visible by workload
-- needs: published_model_workloads
with workloads as (
    select day, workload, if(count(*) = 1, min(model), null) as only_model from published_model_workloads group by all
)
select p.day, p.cluster, p.workload, coalesce(w.only_model, u.model) as model,
    money(sum(money(p.replica_cost * coalesce(u.share, 1)))) as cost,
    money(sum(money(p.replica_gpu_hours * coalesce(u.share, 1)))) as gpu_hours
from priced as p
join workloads as w using (day, workload)
left join published_usage_models as u on u.day = p.day and u.pod_window = p.pod_window
group by all
