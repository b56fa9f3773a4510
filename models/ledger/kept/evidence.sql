-- One row a pod and window that follows no other. One with nothing kept, as it was overhead then, has no evidence.
select b.*, coalesce(k.evidence, 'none') as evidence, k.shares
from billed as b
anti join followers using (pod_window)
left join placed as k using (pod_window)
where b.day between $first_day and $last_day
