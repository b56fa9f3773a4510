-- Windows that a new load of allocations would count twice, cut in part, or strip of detail.
with new as materialized (
    select cluster, namespace, window_start, window_end, bool_or(pod is not null) as has_pods
    from raw.allocations
    where load_id = $load_id
    group by all
),
overlapping as (
    select $load_id as load_id, cluster, window_start, window_end, 'overlap' as fault
    from new
    qualify window_start < lag(window_end) over (partition by cluster, namespace order by window_start, window_end)
),
stored as materialized (from current_windows($first_at, $last_at, before_load := $load_id)),
new_spans as (select distinct cluster as key, window_start as start, window_end as "end" from new),
pairs as (
    select old.*, s.start as new_start, whole.key is not null as is_covered
    from (select distinct cluster, window_start, window_end from stored) as old
    join new_spans as s on s.key = old.cluster and s.start < old.window_end and s."end" > old.window_start
    left join joined_spans('new_spans') as whole
        on whole.key = old.cluster and whole.start <= old.window_start and whole."end" >= old.window_end
),
harmed as (
    select old.load_id, old.cluster, old.window_start, old.window_end,
        case
            when not pairs.is_covered then 'cut'
            when old.namespace is not null and new.namespace is null then 'namespace'
            when old.has_pods and not new.has_pods then 'pod'
        end as fault
    from stored as old
    join pairs using (cluster, window_start, window_end)
    join new on new.cluster = old.cluster and new.window_start = pairs.new_start
        and new.window_end > old.window_start
    where same_namespace(old.namespace, new.namespace) and fault is not null
)
from (from overlapping union all by name from harmed)
order by fault <> 'overlap', window_start
limit 1
