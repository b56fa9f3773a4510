-- One row per combination of the $by columns, from the daily rollup.
select columns($by), sum(cost) as cost, sum(gpu_cost) as gpu_cost, sum(gpu_hours) as gpu_hours
from (select *, label_values(report_labels, $labels::varchar[]) as labels from ledger_daily)
left join (select team_key, department from team_settings) on team_key = name_key(team)
where in_view(day, cluster, team, service) and (len($only::varchar[]) = 0 or list_contains($only::varchar[], state))
group by all
order by all
