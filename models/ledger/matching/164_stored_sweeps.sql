-- The newest rows that Spark brought for each workload's window. Where the bill or the holds have changed
-- since, or requests were also loaded here, they no longer say what the pod was doing: only who pays.
with newest as materialized (
    select *, hash(workload, window_start) as workload_window
    from raw.sweeps
    where window_start <= $end and window_end > $start
    qualify load_id = max(load_id) over (partition by workload, window_start)
),
current as (
    select s.workload_window
    from newest as s
    join sweep_inputs as now using (workload_window, window_end, inputs)
    anti join request_windows using (workload_window)
    anti join (from workload_settings where split = 'tokens' or session_timeout_s is not null) using (workload_window)
)
select *, workload_window in (from current) as is_current from newest
