-- One row per day, line of the statement and rule.
select day, cluster, service, workload, state, sum(l.gpu_hours) as gpu_hours,
    sum(l.cost) / nullif(sum(l.gpu_hours), 0) as rate, sum(l.cost) as cost, rule,
    some_of(list(distinct l.follows) filter (where l.follows is not null)) as follows
from (from ledger_daily where in_period(day) union all by name from boundary_lines where month = $month) as l
where picked('clusters', cluster) and picked('teams', team) and picked('services', service)
    and ($family is null or family = $family) and ($state is null or state = $state)
    and ($workload is null or names_workload($workload, workload)
        or workload in (select workload from workload_names where names_workload($workload, name)))
group by day, cluster, service, workload, state, rule
having count(month) = 0 or sum(l.cost) <> 0
order by day, cluster, service, workload, state, rule
