-- The newest rows that Spark brought for each workload's window. Where the bill, holds or replicas have changed
-- since, or requests were also loaded here, they no longer say what the pod was doing: only who pays.
-- needs: raw.sweeps
with newest as materialized (
    select *, hash(workload, window_start) as workload_window
    from raw.sweeps
    where window_start <= $end and window_end > $start and part <> 'unmatched'
    qualify load_id = max(load_id) over (partition by workload, window_start)
),
led_by_others as (
    select workload_window
    from newest
    join billed as b using (workload_window, pod)
    join replica_pods as r on r.day = b.day and r.workload = b.workload and r.pod = b.pod
    where part = 'share' and not r.is_lead
),
current as (
    select s.workload_window
    from newest as s
    join sweep_inputs as now using (workload_window, window_end, inputs)
    anti join request_windows using (workload_window)
    anti join (from workload_settings where split = 'tokens' or session_timeout_s is not null) using (workload_window)
    anti join led_by_others using (workload_window)
    where s.layout is null or s.layout = now.layout
)
select *, workload_window in (from current) as is_current from newest
