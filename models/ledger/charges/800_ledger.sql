-- One row per ledger line: a pod's state in a window, the payer and the evidence.
-- publish: by day, visible by team
-- with the files of: settled_lines
-- view
select day, window_start, window_end, cluster, node, gpu_model, namespace, workload, pod, owner, owner_rule,
    team, service, family, state, evidence, rule, hold_id, cost, gpu_cost, gpu_hours, follows, report_labels
from (from direct_lines union all by name from shared_lines)
join states using (state)
