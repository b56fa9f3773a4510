-- One row per pod's window with the means of its running requests, whose engines add up, and of its KV-cache use.
-- needs: samples
with series as (
    select w.pod_window, s.signal, count(*) as samples, sum(s.value::decimal(18, 9))::double as total
    from samples as s
    join pod_hours as w on w.pod_day = s.pod_day and w.hour = hour_of(s.time)
    where s.signal in ('running', 'kv_cache') and s.time > w.window_start and s.time <= w.window_end
        and s.value between 0 and if(s.signal = 'running', 1e8, 1.001)
    group by w.pod_window, s.signal, s.rank, s.series, s.is_part
    qualify dense_rank() over (partition by w.pod_window, s.signal order by s.rank, s.is_part, s.series = 0) = 1
)
select pod_window,
    sum(total) filter (signal = 'running') / max(samples) filter (signal = 'running') as concurrency,
    sum(total) filter (signal = 'kv_cache') / sum(samples) filter (signal = 'kv_cache') as kv_cache
from series
group by pod_window
