-- One row per day, target and workload that it may mean. `pod` is set where a pod was found by name.
-- needs: targets
with pods as materialized (
    from published_pods where day between $first_read_day and $last_read_day
),
by_pod as materialized (
    select t.day, t.target, p.workload, p.pod,
        count(distinct p.cluster || '/' || p.namespace) over (partition by t.day, t.target) = 1 as is_certain
    from targets as t
    join pods as p on p.day = t.day and p.pod = t.pod
        and coalesce(t.cluster, p.cluster) = p.cluster and coalesce(t.namespace, p.namespace) = p.namespace
),
candidates as (
    select t.day, t.target, t.pod is null as can_find_pod, w.workload,
        coalesce(names_workload(t.workload, w.name), false) as is_named,
        t.model, w.name
    from (from targets anti join by_pod using (day, target)) as t
    join published_workload_names as w on w.day = t.day
        and coalesce(t.cluster, w.cluster) = w.cluster and coalesce(t.namespace, w.namespace) = w.namespace
    where t.workload is not null or t.model is not null
),
by_workload as materialized (
    select day, target, workload, can_find_pod, count(*) over (partition by day, target) = 1 as is_certain
    from candidates
    where is_named
    group by day, target, workload, can_find_pod
),
unnamed as materialized (from candidates anti join by_workload using (day, target)),
by_model as (
    select distinct c.day, c.target, c.workload, c.can_find_pod, true as is_certain
    from unnamed as c
    semi join routed_models as r on r.model = c.model and r.pattern <> 'external' and fits_workload(r.pattern, c.name)
    union all
    select distinct c.day, c.target, c.workload, c.can_find_pod, true
    from unnamed as c
    semi join published_model_workloads using (day, model, workload)
    where c.model not in (select model from routed_models)
)
from by_pod union all by name from by_workload union all by name from by_model
