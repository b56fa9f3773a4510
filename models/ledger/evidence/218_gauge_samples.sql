-- One row a pod's day and sample of its running-requests gauge, with the times of its neighbours.
select pod_day, time, max(value) > 0 as is_busy, lag(time) over in_order as before, lead(time) over in_order as after
from samples
where signal = 'running' and value >= 0
group by pod_day, time
window in_order as (partition by pod_day order by time)
