-- One row a node and window, from OpenCost's assets, cut at midnight.
-- needs: raw.assets
with stored as materialized (
    from raw.assets
    where window_start < $last_day_end and window_end > $first_day_start
    qualify row_number() over (partition by cluster, node, window_start order by load_id desc, rowid desc) = 1
),
pieces as (
    select n.*, d.day, greatest(n.window_start, d.day_start) as piece_start, least(n.window_end, d.day_end) as piece_end,
        micros(piece_start, piece_end) / micros(n.window_start, n.window_end) as share
    from stored as n
    anti join stored as later on later.cluster = n.cluster and later.node = n.node and later.load_id > n.load_id
        and later.window_start < n.window_end and later.window_end > n.window_start
    join days as d on n.window_start < d.day_end and n.window_end > d.day_start
    where d.day between $first_day and $last_day
)
select day, cluster, node, piece_start as window_start, piece_end as window_end, node_type, gpu_model, gpu_count,
    nullif(labels, '{}') as labels, gpu_hours * share as gpu_hours, gpu_cost * share as gpu_cost
from pieces
