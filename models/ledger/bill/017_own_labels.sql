-- One row per node, window and label set in a namespace that has an owner: the labels without the node's team.
-- needs: node_teams
select r.cluster, r.node, r.window_start, r.namespace, r.labels,
    json_merge_patch(r.labels, json_group_object(t.name, null))::varchar as own_labels
from node_teams as t
join (select distinct cluster, node, window_start, namespace, labels from bill_rows) as r
    using (cluster, node, window_start)
semi join namespace_owners using (namespace)
where (r.labels ->> t.name) = t.value
group by r.cluster, r.node, r.window_start, r.namespace, r.labels
