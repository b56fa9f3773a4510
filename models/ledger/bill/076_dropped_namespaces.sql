-- One row per day, namespace and load whose windows a later pull read again without listing that namespace.
-- publish: by month, visible to admins
with dropped as (
    select day, cluster, namespace, window_start, window_end, load_id, sum(cost) as cost
    from pod_windows
    group by day, cluster, namespace, window_start, window_end, load_id
    window same as (partition by cluster, window_start, window_end)
    qualify load_id < max(load_id) filter (where load_id in (select id from raw.loads where is_pull)) over same
)
select day, cluster, namespace, load_id, money(sum(cost)) as cost from dropped group by all
