-- One row per line of the ledger before any policy moves it.
-- view
select * exclude (prewarm, workload_window) from watched_claims
union all by name
from cluster_claims
union all by name
select day, window_start, window_end, cluster, node, gpu_model, namespace, workload, pod, owner, owner_rule,
    owner as team, service, 'general' as state, 'none' as evidence, owner_rule as rule, false as is_standby,
    report_labels, cost, gpu_cost, gpu_hours
from bill
where role = 'pod' and not is_watched and day between $first_day and $last_day
union all by name
select day, window_start, window_end, cluster, workload, team, service, 'api' as state, 'requests' as evidence, rule,
    false as is_standby, money(sum(cost)) as cost, money(0) as gpu_cost, money(0) as gpu_hours
from api_hours
group by all
