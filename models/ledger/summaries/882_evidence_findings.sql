-- One row per day, workload and finding about its evidence, with the cost of the pod windows concerned:
--   busy_standby        all standby, while the GPU was over 20% active
--   blind_gauge         the running-requests gauge read zero while requests kept finishing
--   stuck_gauge         it read busy while no token was made
--   hung_engine         requests waited while no token was made
--   unexplained_worker  a GPU worker that may be its lead's peer or a spare, and has no activity figure
--   untimed_requests    `requests` calls used a GPU for a time that was not logged
--   follows_nothing     `[workloads]` makes it follow a workload that had no bill
--   busy_time_bound     its serving time came from a counter of busy time
-- publish: by month, visible by workload
with standing_by as (
    select workload, pod, window_start from watched_claims group by all having bool_and(state = 'standby')
),
findings as (
    select day, cluster, workload, 'busy_standby' as finding, cost
    from billed semi join standing_by using (workload, pod, window_start)
    where activity > 0.2
    union all by name
    select day, cluster, workload, 'blind_gauge' as finding, replica_cost as cost from priced where has_blind_gauge
    union all by name
    select p.day, cluster, workload, s.doubt as finding, money(replica_cost * s.share) as cost
    from priced as p join published_usage_stalls as s using (pod_window)
    union all by name
    select day, cluster, workload, 'unexplained_worker' as finding, cost from priced where may_be_spare and evidence = 'none'
    union all by name
    select day, cluster, workload, 'untimed_requests' as finding, sum(replica_cost) as cost, any_value(untimed) as requests
    from priced
    where untimed > 0
    group by day, cluster, workload, workload_window
    union all by name
    select day, cluster, workload, 'follows_nothing' as finding, cost from priced where is_router
    union all by name
    select day, cluster, workload, 'busy_time_bound' as finding, money(replica_cost * (busy_micros / life_micros)) as cost
    from priced
    where is_bound and evidence = 'metrics' and busy_micros > 0 and life_micros > 0
)
select day, cluster, workload, finding, money(sum(cost)) as cost, sum(requests)::bigint as requests from findings group by all
