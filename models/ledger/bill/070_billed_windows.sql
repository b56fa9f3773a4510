-- One row per cluster and window that has a bill.
-- publish: by month, visible to all
select distinct day, cluster, window_start, window_end from pod_windows
