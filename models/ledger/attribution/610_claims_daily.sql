-- One row per day and kind of line, before any policy moves it. Another policy can be tried on these.
-- publish: by month, visible by team
select * exclude (window_start, window_end, node, pod, hold_id, cost, gpu_cost, gpu_hours),
    money(sum(cost)) as cost, money(sum(gpu_cost)) as gpu_cost, money(sum(gpu_hours)) as gpu_hours
from claims
group by all
