-- One row a line of an open month's statement, not yet rounded, with its team's total in cents.
with totals as (select team, team_key, total from month_totals where month = $month),
labelled as (
    select team, family, cluster, service, workload, state, report_labels, sum(gpu_hours) as gpu_hours, sum(cost) as cost
    from (from ledger_daily where in_period(day) union all by name from boundary_lines where month = $month)
    group by all
    having count(month) = 0 or sum(cost) <> 0
),
lines as (
    select team, family as heading, cluster, service, workload, state,
        sum(gpu_hours)::decimal(28, 6) as gpu_hours, sum(cost) as cost,
        case when count(report_labels) > 0 then to_json(list_sort(list(
            [report_labels, cost::varchar, gpu_hours::decimal(28, 6)::varchar]
        )))::varchar end as labels
    from labelled
    group by team, family, cluster, service, workload, state
    union all by name
    select team, 'adjustment' as heading, cluster, amount as cost from month_adjustments where month = $month
    union all by name
    select team, team_key, 'correction' as heading, corrects, corrects_team, amount as cost
    from corrections
    where month = $month
)
select l.* replace (coalesce(l.team_key, t.team_key) as team_key), t.total as team_total
from lines as l
left join totals as t using (team)
where l.cluster is null or is_charged(l.cluster, $hosted_api_policy)
order by coalesce(l.team_key, t.team_key), lower(l.service), l.cluster, l.workload, l.state, l.corrects, l.corrects_team
