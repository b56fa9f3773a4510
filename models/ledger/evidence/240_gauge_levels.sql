-- One row per pod window and gauge other than running requests. Readings off the gauge's scale are dropped.
-- The queues of a pod's engines add up, and its GPUs are averaged.
-- `seen` is the share of the pod's life that lies in no gap of over 5 minutes between readings.
-- needs: samples
with levels as (
    select w.pod_window, s.signal, max(s.value) as peak,
        sum(s.value::decimal(18, 9))::double
            / case when s.signal = 'waiting' then count(distinct s.time) else count(*) end as mean,
        [epoch_us(w.life_start)]
            || list_sort(list(distinct epoch_us(least(greatest(s.time, w.life_start), w.life_end))))
            || [epoch_us(w.life_end)] as times
    from samples as s
    join pod_hours as w on w.pod_day = s.pod_day and w.hour = hour_of(s.time)
    where s.signal in ('waiting', 'gpu_activity', 'gpu_percent') and s.time >= w.window_start and s.time < w.window_end
        and s.value between 0 and case s.signal when 'gpu_activity' then 1.001 when 'gpu_percent' then 100 else 1e8 end
    group by w.pod_window, w.life_start, w.life_end, s.signal, s.rank, s.series = 0, s.is_part
    -- Of two names for a GPU's activity, one can read zero while it works.
    qualify row_number() over (
        partition by w.pod_window, s.signal order by s.signal <> 'waiting' and peak = 0, s.rank, s.is_part, s.series = 0
    ) = 1
),
spaced as (select *, list_transform(list_zip(times[:-2], times[2:]), lambda pair: pair[2] - pair[1]) as gaps from levels)
select pod_window, signal, peak, mean,
    1 - coalesce(list_sum(list_filter(gaps, lambda gap: gap > 300e6)) / (times[-1] - times[1]), 0) as seen
from spaced
