-- The other claims. Unless a re-charge moves them they are lines as they stand, so these are the ledger's columns.
-- publish: by day, visible to admins
-- view
select day, window_start, window_end, cluster, node, gpu_model, namespace, workload, pod, owner, owner_rule,
    team, service, family, state, evidence, rule, hold_id, cost, gpu_cost, gpu_hours, follows, report_labels
from claims
join states using (state)
where not is_standby and state not in ('prewarm_miss', 'preemption', 'idle', 'overhead', 'api')
