-- One row per node, window and team label of the node's own, which OpenCost merged into its pods' labels.
-- The node's labels come from the assets. Without those, a label is the node's if all of its pods have it, and
-- its system pods, which no team runs, all have the same value.
-- needs: namespace_owners
with in_use as (
    select distinct cluster, node, window_start, window_end
    from bill_rows
    join namespace_owners using (namespace)
    where node is not null
),
names as (select unnest($team_labels::varchar[]) as name),
listed as (
    select u.cluster, u.node, u.window_start, arg_max(a.labels, a.load_id) as labels
    from in_use as u
    join raw.assets as a on a.cluster = u.cluster and a.node = u.node
        and a.window_start < u.window_end and a.window_end > u.window_start
    where a.labels <> '{}' and a.window_start < $end and a.window_end > $start
    group by all
),
shared as (
    select cluster, node, window_start, name, min(labels ->> name) filter (where role = 'overhead') as value
    from (select distinct cluster, node, window_start, role, labels from bill_rows where pod is not null)
    semi join in_use using (cluster, node, window_start)
    anti join listed using (cluster, node, window_start)
    cross join names
    group by all
    having count(labels ->> name) = count(*) and count(distinct labels ->> name) filter (where role = 'overhead') = 1
)
from (from shared union all select cluster, node, window_start, name, labels ->> name from listed, names)
where value is not null
