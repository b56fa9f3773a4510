-- One row per pod window that has metrics.
-- needs: samples
with spans as (
    select pod_window, count(*) filter (where is_sampled) as samples, count(*) filter (where busy > 0) as busy_samples,
        bool_or(is_bound) as is_bound
    from gauge_spans
    group by all
),
-- Samples too far apart to cover any time still show that the gauge was scraped.
scraped as (
    select pod_window from spans where samples > 0
    union
    select w.pod_window
    from gauge_samples as s
    join pod_hours as w on w.pod_day = s.pod_day and w.hour = hour_of(s.time)
    where (s.before is null or micros(s.before, s.time) > 300e6) and s.time > w.window_start and s.time < w.window_end
),
counters as (
    select pod_window,
        max(increase) filter (where signal = 'finished')::bigint as finished_requests,
        max(increase) filter (where signal = 'input_tokens')::bigint
            + coalesce(max(increase) filter (where signal = 'reused_input_tokens'), 0)::bigint as input_tokens,
        max(increase) filter (where signal = 'output_tokens')::bigint as output_tokens,
        min(micros(start, "end")) filter (where signal like '%tokens') as counted_micros
    from increases
    where le is null
    group by all
),
levels as (
    select pod_window,
        max(mean) filter (where signal = 'waiting') as mean_queue_depth,
        max(peak) filter (where signal = 'waiting') as peak_queue_depth,
        -- The profiling counter can silently read zero on a busy GPU, and the utilization does under MIG.
        arg_max({activity: mean / if(signal = 'gpu_percent', 100, 1), seen: seen}, (mean > 0, seen, signal = 'gpu_activity'))
            filter (where signal <> 'waiting') as gpu
    from gauge_levels
    group by all
)
select pod_window, scraped.pod_window is not null as was_scraped,
    -- A request that ends in its first step, as an embedding does, is never seen running.
    coalesce(samples > 0 and busy_samples = 0 and finished_requests >= samples, false) as is_blind,
    gpu.activity as gpu_activity, gpu.seen as gpu_seen,
    samples, busy_samples, is_bound, finished_requests, input_tokens, counted_micros,
    -- Of the engines without a gauge, those that count only input tokens make embeddings, which have no others.
    coalesce(output_tokens, case when is_bound and input_tokens is not null then 0 end) as output_tokens,
    mean_queue_depth, peak_queue_depth
from scraped
full join spans using (pod_window)
full join counters using (pod_window)
full join levels using (pod_window)
