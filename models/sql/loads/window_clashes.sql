-- Windows that a new load of allocations would count twice, cut in part, or strip of detail.
with new as materialized (
    select cluster, namespace, window_start, window_end, bool_or(pod is not null) as has_pods
    from raw.allocations
    where load_id = $load_id
    group by all
),
new_windows as (select distinct cluster, window_start, window_end from new),
overlapping as (
    select $load_id as load_id, *, 'overlap' as fault
    from new_windows
    qualify window_start < lag(window_end) over (partition by cluster order by window_start, window_end)
),
stored as materialized (from current_windows($first_at, $last_at, before_load := $load_id)),
pairs as (
    select old.*, new.window_start as new_start,
        sum(micros(greatest(old.window_start, new.window_start), least(old.window_end, new.window_end)))
            over (partition by old.cluster, old.window_start, old.window_end) as covered
    from (select distinct cluster, window_start, window_end from stored) as old
    join new_windows as new on new.cluster = old.cluster
        and new.window_start < old.window_end and new.window_end > old.window_start
),
harmed as (
    select old.load_id, old.cluster, old.window_start, old.window_end,
        case
            when pairs.covered < micros(old.window_start, old.window_end) then 'cut'
            when old.namespace is not null and new.namespace is null then 'namespace'
            when old.has_pods and not new.has_pods then 'pod'
        end as fault
    from stored as old
    join pairs using (cluster, window_start, window_end)
    join new on new.cluster = old.cluster and new.window_start = pairs.new_start
    where same_namespace(old.namespace, new.namespace) and fault is not null
)
from (from overlapping union all by name from harmed)
order by fault <> 'overlap', window_start
limit 1
