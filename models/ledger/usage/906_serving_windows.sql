-- One row per serving workload and window: its traffic, its queue and its replicas. Unknown is null.
-- `replicas` is the mean number alive. `mean_queue_depth` is of all replicas together, and
-- `peak_queue_depth` of the one with the longest queue.
-- publish: by month, visible by workload
-- needs: serving_pods
with pods as (
    select workload_window,
        sum(round(life_micros * serving_pods.replicas)::bigint) / max(micros(window_start, window_end)) as replicas,
        sum((mean_queue_depth * life_micros / micros(window_start, window_end))::decimal(18, 9))::double as mean_queue_depth,
        max(peak_queue_depth) as peak_queue_depth
    from serving_pods
    group by all
)
select s.day, s.window_start, s.window_end, s.cluster, s.workload,
    case
        when s.records_are_whole then coalesce(s.requests, 0)
        else greatest(s.engine_requests, nullif(s.requests, 0))
    end as requests,
    case when s.tokens_from like 'engine%' then s.engine_input when not s.is_sampled then s.input_tokens end as input_tokens,
    case when s.tokens_from like 'engine%' then s.engine_output when not s.is_sampled then s.output_tokens end as output_tokens,
    s.tokens_from, p.replicas, p.mean_queue_depth, p.peak_queue_depth
from serving_sources as s
join pods as p using (workload_window)
