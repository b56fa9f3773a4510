-- One row per window of the bill, and one a window of the assets, with its frame: the shortest period of a day that
-- holds whole windows of both. Pods are compared with their nodes frame by frame.
with spans as (
    select distinct day, cluster, window_start, window_end, true as is_billed from listed_windows
    union all
    select distinct day, cluster, window_start, window_end, false from nodes
),
-- Windows that only touch are in different frames.
inner_spans as (select *, (day, cluster) as key, window_start as start, window_end - interval 1 microsecond as "end" from spans),
framed as (
    select day, cluster, window_start, window_end, is_billed, micros(window_start, window_end) as length,
        hash(cluster, min(start) over (partition by key, run)) as frame
    from with_runs('inner_spans')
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
