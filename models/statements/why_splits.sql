-- One row per workload and split that divided some of the team's cost, with its days and the windows of partial records.
select workload, split, count(distinct day) as days,
    count(distinct window_start) filter (where recorded < 1) as partial_windows
from pool_users
where in_period(day) and list_contains($workloads::varchar[], workload)
group by all
order by all
