-- The same by pod's window, without Spark's shares of segments that have since changed.
-- view
-- needs: sweep
select s.pod_window, w.* exclude (workload_window) from sweep as w join segments as s using (segment) where s.evidence = 'requests'
