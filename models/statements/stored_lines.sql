select team_key, team_name, cost_center, gl_account, heading, cluster, service_name, workload, state,
    corrects, corrects_team, gpu_hours, amount, department, labels, note, quantity, unit, clusters
from statement_lines
where statement_id = $id
order by position
