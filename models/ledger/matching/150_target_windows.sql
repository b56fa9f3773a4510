-- One row per target, hour and workload's window that it may mean, and the pod if it found one.
-- `is_repeat`: a prefill pod or a frontend, whose requests a pod of another role records too.
-- needs: target_workloads
with windows as (
    select workload_window, day, workload, window_start, window_end,
        greatest(count(*) filter (where can_serve), count(distinct replica) filter (where not is_helper)) as pods,
        min(pod_window) filter (where can_serve) as first_pod,
        bool_or(by_request and not is_prefill and not is_helper) as counts_once
    from (
        select b.*, n.by_request, coalesce(r.is_lead, true) and not b.is_helper as can_serve
        from billed as b
        left join replica_pods as r using (day, workload, pod)
        left join named_pods as n using (day, workload, pod)
    )
    group by all
),
candidates as materialized (from target_workloads join windows using (day, workload)),
-- A request that names no pod finds one only where there is one replica at the time, and that has one lead.
only_pods as (
    select c.target, c.workload_window, c.first_pod
    from candidates as c
    join candidates as rival on rival.target = c.target and rival.day = c.day
        and rival.window_start < c.window_end and rival.window_end > c.window_start
    where c.can_find_pod
    group by all
    having sum(rival.pods) = 1
)
select c.target, c.workload_window,
    coalesce(named.name_from, c.window_start) as window_start, coalesce(named.name_until, c.window_end) as window_end,
    coalesce(named.pod_window, only_pods.first_pod) as pod_window,
    (c.pod is not null and c.is_certain) or only_pods.first_pod is not null as found_pod,
    c.is_certain or found_pod as is_certain,
    c.pod is not null and c.is_certain as names_pod,
    count(distinct c.workload_window) over (partition by c.target, c.window_start) = 1 as is_sole,
    coalesce(c.counts_once and (named.is_prefill or named.is_helper), false) as is_repeat,
    unnest(range(hour_of(c.window_start), hour_of(c.window_end - interval 1 microsecond) + 1)) as hour
from candidates as c
left join billed as named on named.workload_window = c.workload_window and named.pod = c.pod and c.is_certain
left join only_pods on only_pods.target = c.target and only_pods.workload_window = c.workload_window
