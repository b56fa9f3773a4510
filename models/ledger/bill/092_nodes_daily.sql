-- One row per day and node with GPUs. Idle is the node's GPUs less its pods', in the windows where that is sound.
-- The excess is what OpenCost billed its pods beyond that, and the priced bill leaves out.
-- publish: by month, visible to admins
-- needs: node_windows
select day, cluster, node,
    max(node_type) as node_type,
    max(gpu_model) as gpu_model,
    max(gpu_count) as gpu_count,
    money(sum(gpu_hours)) as gpu_hours,
    money(sum(gpu_cost)) as gpu_cost,
    money(sum(allocated_gpu_hours)) as allocated_gpu_hours,
    money(sum(gpu_hours) filter (where is_sound)) as measured_gpu_hours,
    money(sum(gpu_hours - allocated_gpu_hours) filter (where is_sound)) as idle_gpu_hours,
    money(sum(gpu_cost - allocated_gpu_cost) filter (where is_sound)) as idle_gpu_cost,
    money(sum(excess_hours)) as excess_gpu_hours,
    money(sum(excess_cost)) as excess_gpu_cost
from (from node_windows where gpu_hours > 0 or allocated_gpu_hours > 0)
group by all
