-- One row per day and serving workload: its traffic and its time. `samples` are those behind `metrics` evidence.
-- publish: by month, visible by workload
-- needs: serving_pods
with traffic_sums as (
    select day, cluster, workload, sum(requests)::bigint as requests,
        sum(input_tokens)::bigint as input_tokens, sum(output_tokens)::bigint as output_tokens,
        sum((mean_queue_depth * micros(window_start, window_end) / 1e6)::decimal(28, 6))::double as queued_seconds,
        sum(micros(window_start, window_end)) filter (where mean_queue_depth is not null) / 1e6 as queue_seen_seconds,
        max(peak_queue_depth) as peak_queue_depth
    from serving_windows
    group by all
),
unrecorded as (
    select day, workload,
        sum(greatest(engine_input + engine_output - input_tokens - coalesce(output_tokens, 0), 0))
            filter (where engine_is_whole and input_tokens is not null)::bigint as unrecorded_tokens
    from serving_sources
    group by all
),
times as (
    select day, workload, sum(life_micros) / 1e6 as pod_seconds,
        sum(seen_micros) / 1e6 as seen_seconds, sum(busy_micros) / 1e6 as busy_seconds,
        sum(seen_micros) filter (where evidence = 'metrics') / 1e6 as sampled_seconds,
        sum(samples) filter (where evidence = 'metrics')::bigint as samples,
        sum(busy_samples) filter (where evidence = 'metrics')::bigint as busy_samples,
        sum(life_micros) filter (where activity is not null) / 1e6 as gpu_seen_seconds,
        sum(round(life_micros * activity)::bigint) / 1e6 as gpu_active_seconds
    from serving_pods
    group by all
)
from traffic_sums join unrecorded using (day, workload) join times using (day, workload)
