-- One row per run of a load test, oldest first, with the workloads that are known to serve its model.
with routed as (
    select t.model, r.pattern
    from (select distinct model from loadtests) as t
    join model_routes as r on t.model like r.model_like escape '\'
    qualify dense_rank() over (partition by t.model order by r.model <> t.model, len(r.model) desc, r.model) = 1
),
serving as (
    select model, workload from model_workloads
    union
    select r.model, w.workload
    from routed as r
    join (select distinct workload, name from workload_names semi join serving_daily using (workload)) as w
        on fits_workload(r.pattern, w.name)
)
select t.*, (select list(workload) from serving where serving.model = t.model) as model_workloads
from loadtests as t
order by tested_at nulls first, load_id, request_rate
