-- One row per watched pod window, state and first payer, with its part of the money.
-- The policies go by `lead_owner` and `lead_workload`, which are the pod's own unless it follows another.
with ordered as (
    select *,
        sum(weight) over (
            partition by pod_window order by state, team, service, rule, hold_id, preemptor, is_standby,
                prewarm, evidence, lead_owner, lead_workload, follows
            rows unbounded preceding
        )::bigint as running,
        sum(weight) over (partition by pod_window)::bigint as total
    from pod_shares
    where weight > 0
)
select e.day, e.window_start, e.window_end, e.cluster, e.node, e.gpu_model, e.namespace, e.workload, e.pod,
    e.owner, e.owner_rule, s.team, s.service, s.state, s.evidence, s.rule, s.hold_id, s.preemptor, s.is_standby,
    e.workload_window, s.prewarm, s.follows, s.lead_owner, s.lead_workload, e.report_labels,
    part(e.cost, s.running, s.weight, s.total) as cost,
    part(e.gpu_cost, s.running, s.weight, s.total) as gpu_cost,
    part(e.gpu_hours, s.running, s.weight, s.total) as gpu_hours
from ordered as s
join billed as e using (pod_window)
