-- The ledger summed by day, without its windows, nodes and pods.
-- publish: by month, visible by team
select * exclude (window_start, window_end, node, pod, hold_id, cost, gpu_cost, gpu_hours, follows, report_labels),
    money(sum(cost)) as cost, money(sum(gpu_cost)) as gpu_cost, money(sum(gpu_hours)) as gpu_hours,
    follows, report_labels
from ledger
group by all
