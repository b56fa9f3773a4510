-- One row a pod's window and gauge other than running requests. Readings off the gauge's scale are dropped.
-- The queues of a pod's engines add up, and its GPUs are averaged.
select w.pod_window, s.signal, max(s.value) as peak,
    sum(s.value::decimal(18, 9))::double
        / case when s.signal = 'waiting' then count(distinct s.time) else count(*) end as mean
from samples as s
join pod_hours as w on w.pod_day = s.pod_day and w.hour = hour_of(s.time)
where s.signal in ('waiting', 'gpu_activity', 'gpu_percent') and s.time >= w.window_start and s.time < w.window_end
    and s.value between 0 and case s.signal when 'gpu_activity' then 1.001 when 'gpu_percent' then 100 else 1e8 end
group by w.pod_window, s.signal, s.rank, s.series = 0
qualify row_number() over (partition by w.pod_window, s.signal order by s.rank, s.series = 0) = 1
