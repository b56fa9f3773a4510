-- The same, with the shares that were swept elsewhere.
-- needs: request_windows, stored_sweeps
from sweep
union all by name
select s.segment, t.team, t.service, t.task_id, t.task_request_at, t.customer, t.in_own_session, t.served, t.busy
from stored_sweeps as t
join billed as b on b.workload_window = t.workload_window and b.pod = t.pod
join segments as s on s.pod_window = b.pod_window and s.start = t.start
where t.part = 'share' and s.evidence = 'requests'
