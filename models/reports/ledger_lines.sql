-- One row per combination of the $by columns, from the lines. A window counts in the hour that it starts in.
select columns($by), sum(cost) as cost, sum(gpu_cost) as gpu_cost, sum(gpu_hours) as gpu_hours
from (
    select *, date_trunc('hour', window_start) as hour, label_values(report_labels, $labels::varchar[]) as labels
    from ledger
)
left join (select team_key, department from team_settings) on team_key = name_key(team)
where in_view(day, cluster, team, service) and (len($only::varchar[]) = 0 or list_contains($only::varchar[], state))
group by all
order by all
