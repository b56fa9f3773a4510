-- One row per line that belongs to a pod or an API, after the re-charges. Calls that cost nothing, or whose
-- cost is unknown, have none.
-- view
-- reused by: month try
select l.* replace (
    coalesce(r.to_team, l.team) as team,
    if(r.to_team is null, l.rule, r.rule) as rule,
    coalesce(part(l.cost, r.running, r.weight, r.total), l.cost) as cost,
    coalesce(part(l.gpu_cost, r.running, r.weight, r.total), l.gpu_cost) as gpu_cost,
    coalesce(part(l.gpu_hours, r.running, r.weight, r.total), l.gpu_hours) as gpu_hours
)
from policy_lines as l
left join recharge_parts as r on r.day = l.day and r.team = l.team and r.service = l.service
    and r.namespace is not distinct from l.namespace and r.workload is not distinct from l.workload
where l.state <> 'api' or l.cost <> 0
