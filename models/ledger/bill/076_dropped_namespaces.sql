-- One row per day, namespace and load whose windows a later pull read again without listing that namespace.
-- publish: by month, visible to admins
with stored as materialized (
    select day, cluster, namespace, window_start, window_end, load_id, sum(cost) as cost from pod_windows group by all
),
pulled as (
    select s.cluster, s.window_start, s.window_end, max(s.load_id) as load_id
    from raw.loads as l
    join stored as s on s.load_id = l.id
    where l.is_pull
    group by all
)
select s.day, s.cluster, s.namespace, s.load_id, money(sum(s.cost)) as cost
from stored as s
join pulled as p using (cluster, window_start, window_end)
where p.load_id > s.load_id
group by all
