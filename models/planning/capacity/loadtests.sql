-- One row a run of a load test, oldest first, with the workloads that are known to serve its model.
with serving as (
    select model, workload from model_workloads
    union
    select r.model, w.workload
    from model_routes as r
    join (select distinct workload from serving_daily) as w on w.workload glob r.pattern or w.workload glob '*/' || r.pattern
)
select t.*, (select list(workload) from serving where serving.model = t.model) as model_workloads
from loadtests as t
order by tested_at nulls first, load_id, request_rate
