-- One row per cluster of a new load whose pods are already billed, on the same nodes and at the same time, under
-- another cluster's name. A file's few pods could be a coincidence, so they must also cost the same.
with pods as materialized (
    select load_id, cluster, node, namespace, pod, min(window_start) as start, max(window_end) as "end",
        sum(total_cost) as cost
    from raw.allocations
    where window_start < $last_at and window_end > $first_at and namespace is distinct from '__idle__'
    group by all
),
others as (select id from raw.loads where list_contains($other_sources::varchar[], source)),
new as (select *, count(*) over (partition by cluster) as pods from pods where load_id = $load_id),
old as (
    select *, count(*) over (partition by load_id, cluster) as pods
    from pods
    where cluster not in (select cluster from pods where load_id = $load_id or load_id in (from others))
        and not ($is_pull and list_contains($pulled_clusters::varchar[], cluster))
),
matches as (
    select new.cluster, old.cluster as earlier_name, old.load_id
    from new
    join old on old.node is not distinct from new.node and old.namespace is not distinct from new.namespace
        and old.pod is not distinct from new.pod and old.start < new."end" and old."end" > new.start
    where new.pod is not null or (old.cost = new.cost and new.cost <> 0)
    group by new.cluster, old.cluster, old.load_id, new.pods, old.pods
    having 2 * count(*) > least(new.pods, old.pods) and ($is_pull or count(*) >= 10 or bool_and(old.cost = new.cost))
)
select cluster, arg_min(earlier_name, load_id) as earlier_name, min(load_id) as load_id
from matches
group by cluster
order by cluster
