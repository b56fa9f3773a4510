-- One row per node and window in force, as OpenCost's assets reported it.
-- needs: raw.assets
with stored as materialized (
    from raw.assets
    where window_start < $last_day_end and window_end > $first_day_start
    qualify row_number() over (partition by cluster, node, window_start order by load_id desc, rowid desc) = 1
)
select n.*
from stored as n
anti join stored as later on later.cluster = n.cluster and later.node = n.node and later.load_id > n.load_id
    and later.window_start < n.window_end and later.window_end > n.window_start
