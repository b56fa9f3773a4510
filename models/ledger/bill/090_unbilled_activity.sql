-- One row a container and window with GPU activity but no GPU in the bill, as under MIG.
select cluster, node, namespace, coalesce(controller, pod) as controller, window_start
from bill_rows
where gpu_usage > 0 and gpu_hours = 0 and gpu_cost = 0
