-- For the build. One row per day and line: the ledger's cost from `start` to `end`, times `sign`.
-- A pod's cost is spread over its life, so a window that crosses either time is cut by that.
with lives as (
    select cluster, window_start, workload, pod, min(life_start) as life_start, max(life_end) as life_end
    from published_pod_windows
    where window_start < $end and window_end > $start and life_end > life_start
    group by all
),
lines as (
    select l.*, coalesce(life_start, window_start) as since, coalesce(life_end, window_end) as until,
        $sign * greatest(micros(greatest(since, $start), least(until, $end)), 0) / micros(since, until) as share
    from published_ledger as l
    left join lives using (cluster, window_start, workload, pod)
    where window_start < $end and window_end > $start
)
select $month as month, day, cluster, team, service, workload, family, state, rule, follows, report_labels,
    sum(money(gpu_hours * share)) as gpu_hours, sum(if(abs(share) = 1, cost * $sign, money(cost * share))) as cost
from lines
where share <> 0
group by all
order by all
