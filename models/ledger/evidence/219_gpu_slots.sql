-- One row per pod day and five minutes in which its GPUs' activity was read, for pods whose gauge needs checking.
-- needs: token_stalls, bounded_samples
with readings as (
    select pod_day, (epoch_us(time) - 1) // 300000000 as slot, avg(value) / if(signal = 'gpu_percent', 100, 1) as activity
    from samples
    where signal in ('gpu_activity', 'gpu_percent') and value between 0 and if(signal = 'gpu_percent', 100, 1.001)
        and pod_day in (select pod_day from token_stalls union select pod_day from bounded_samples)
    group by pod_day, slot, signal, rank
)
select pod_day, slot, round(max(activity), 9) as activity
from readings
group by pod_day, slot
-- An exporter that reads zero all day beside an engine that works is broken.
qualify max(max(activity)) over (partition by pod_day) > 0
    or pod_day not in (select pod_day from samples where signal = 'output_tokens' group by pod_day, rank, series having max(value) > min(value))
