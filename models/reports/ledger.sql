-- One row per combination of the $by columns. A window counts in the hour that it starts in.
-- $table is the ledger, or its daily rollup, which has no windows.
with lines as (from query_table($table) union all by name select null::timestamp as window_start where false)
select columns($by), sum(cost) as cost, sum(gpu_cost) as gpu_cost, sum(gpu_hours) as gpu_hours
from (select *, date_trunc('hour', window_start) as hour, label_values(report_labels, $labels::varchar[]) as labels from lines)
left join (select team_key, department from team_settings) on team_key = name_key(team)
where in_view(day, cluster, team, service) and (len($only::varchar[]) = 0 or list_contains($only::varchar[], state))
group by all
order by all
