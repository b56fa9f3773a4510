-- One row per window of the bill, and one a window of the assets, with its frame: the shortest period of a day that
-- holds whole windows of both. Pods are compared with their nodes frame by frame.
with spans as (
    select distinct day, cluster, window_start, window_end, true as is_billed from listed_windows
    union all
    select distinct day, cluster, window_start, window_end, false from nodes
),
marked as (
    select *, coalesce(window_start >= max(window_end) over earlier, true) as is_first
    from spans
    window earlier as (
        partition by day, cluster order by window_start, window_end rows between unbounded preceding and 1 preceding
    )
),
framed as (
    select * exclude (is_first), micros(window_start, window_end) as length,
        hash(cluster, max(window_start) filter (where is_first) over (partition by day, cluster order by window_start))
            as frame
    from marked
)
select *,
    coalesce(sum(length) filter (where not is_billed) over whole, 0)
        >= micros(min(window_start) over whole, max(window_end) over whole) as has_assets,
    least(
        sum(length) filter (where is_billed) over whole / micros(min(window_start) over whole, max(window_end) over whole), 1
    ) as billed_share
from framed
window whole as (partition by frame)
qualify bool_or(is_billed) over whole
