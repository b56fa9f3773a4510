-- The names by which a pushed row can reach a workload, from a week before a month to its end.
-- If the month has no bill, the nearest days that have one stand in.
with period as (
    select least($first_day, max(day)) - 7 as since, greatest($last_day, min(day)) as until from pods
),
names as (
    select day, 'pod' as field, pod as name, cluster, namespace, workload, owner, service, last_seen from pods
    union all by name
    select day, 'workload' as field, name, cluster, namespace, workload from workload_names
    union all by name
    select day, 'model' as field, model as name, cluster, namespace, workload
    from model_workloads
    join workload_names using (day, workload)
)
select field, name, cluster, namespace, workload, owner, service,
    min(day) as first_day, max(day) as last_day, max(last_seen) as last_seen
from names, period
where day between since and until
group by all
