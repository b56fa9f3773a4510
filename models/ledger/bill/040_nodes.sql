-- One row a node and window, from OpenCost's assets.
from raw.assets
where window_start < $last_day_end and window_end > $first_day_start
qualify row_number() over (partition by cluster, node, window_start order by load_id desc, rowid desc) = 1
