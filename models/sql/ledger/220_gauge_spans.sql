-- One row a pod's window and stretch of it that the running-requests gauge speaks for.
with spans as (
    select cluster, namespace, pod, max(value) > 0 as is_busy,
        lag(time) over (partition by cluster, namespace, pod order by time) as start, time as "end"
    from samples
    where signal = 'running'
    group by cluster, namespace, pod, time
)
select b.pod_window, greatest(s.start, b.window_start) as start, least(s."end", b.window_end) as "end", s.is_busy
from spans as s
join billed as b on b.cluster = s.cluster and b.namespace = s.namespace and b.pod = s.pod
    and s.start < b.window_end and s."end" > b.window_start
where s."end" - s.start <= interval 5 minute
