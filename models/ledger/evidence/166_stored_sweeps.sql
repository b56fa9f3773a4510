-- The parts that were swept before, on Spark or by the last build. Each `sweep` step adds its own to its rows.
-- view
-- needs: spark_windows, reused_windows
select s.*, w.workload_window, hash(b.pod_window, s.start) as segment
from raw.sweeps as s
join spark_windows as w using (load_id, workload, window_start)
left join billed as b on s.part = 'share' and b.workload_window = w.workload_window and b.pod = s.pod
where not (w.has_records and s.part in ('window', 'latency'))
union all by name
from published_sweeps semi join reused_windows using (workload_window)
