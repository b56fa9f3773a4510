-- One row per workload's window that Spark swept, with the newest load that did. Where the bill, holds or replicas have
-- changed since, or it also `has_records` here, its rows no longer say what the pod was doing: only who pays.
-- needs: raw.sweeps
with newest as materialized (
    select *, hash(workload, window_start) as workload_window
    from raw.sweeps
    where window_start <= $end and window_end > $start and part in ('window', 'share')
    qualify load_id = max(load_id) over (partition by workload, window_start)
),
unsweepable as (
    select workload_window
    from newest
    join billed as b using (workload_window, pod)
    join replica_pods as r on r.day = b.day and r.workload = b.workload and r.pod = b.pod
    where not r.is_lead
    union select workload_window from workload_settings where split = 'tokens' or session_timeout_s is not null
)
select s.workload_window, s.load_id, s.workload, s.window_start, here.workload_window is not null as has_records,
    not has_records and s.workload_window not in (from unsweepable)
        and (s.window_end, s.inputs, coalesce(s.layout, now.layout)) is not distinct from (now.window_end, now.inputs, now.layout)
        as is_current
from newest as s
left join sweep_inputs as now using (workload_window)
left join (select workload_window from request_windows union select workload_window from recorded_notes) as here
    using (workload_window)
where s.part = 'window'
