-- One row per node and window, from OpenCost's assets and for the time that it lived, cut at midnight.
-- needs: raw.assets
with pieces as (
    select n.*, d.day, greatest(n.window_start, d.day_start) as piece_start, least(n.window_end, d.day_end) as piece_end,
        micros(piece_start, piece_end) / micros(n.window_start, n.window_end) as share
    from (from listed_nodes anti join timed_nodes using (cluster, window_start, node) union all by name from timed_nodes) as n
    join days as d on n.window_start < d.day_end and n.window_end > d.day_start
    where d.day between $first_day and $last_day
)
select day, cluster, node, piece_start as window_start, piece_end as window_end, node_type, gpu_model, gpu_count,
    nullif(labels, '{}') as labels, pieces.gpu_hours * share as gpu_hours, gpu_cost * share as gpu_cost,
    provider, total_cost * gpu_count / nullif(pieces.gpu_hours, 0) as node_hourly
from pieces
