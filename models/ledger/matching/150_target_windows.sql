-- One row a target, hour and workload's window that it may mean, and the pod if it found one.
with windows as (
    select workload_window, day, workload, window_start, window_end, count(*) as pods, min(pod_window) as first_pod
    from billed
    group by all
),
candidates as materialized (from target_workloads join windows using (day, workload)),
-- A request that names no pod finds one only where there is no other at the time.
only_pods as (
    select c.target, c.workload_window, c.first_pod
    from candidates as c
    join candidates as rival on rival.target = c.target and rival.day = c.day
        and rival.window_start < c.window_end and rival.window_end > c.window_start
    where c.can_find_pod
    group by all
    having sum(rival.pods) = 1
)
select c.target, c.workload_window, c.window_start, c.window_end,
    coalesce(named.pod_window, only_pods.first_pod) as pod_window,
    (c.pod is not null and c.is_certain) or only_pods.first_pod is not null as found_pod,
    c.is_certain or found_pod as is_certain,
    c.pod is not null and c.is_certain as names_pod,
    count(*) over (partition by c.target, c.window_start) = 1 as is_sole,
    unnest(range(hour_of(c.window_start), hour_of(c.window_end - interval 1 microsecond) + 1)) as hour
from candidates as c
left join billed as named on named.workload_window = c.workload_window and named.pod = c.pod and c.is_certain
left join only_pods on only_pods.target = c.target and only_pods.workload_window = c.workload_window
