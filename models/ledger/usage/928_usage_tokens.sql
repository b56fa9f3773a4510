-- One row per workload's window, claimant and kind of counts: its tokens, and its share of the window under each split.
-- A sample's tokens are not all there were, so they are unknown.
-- publish: by day, visible to admins
-- needs: window_splits
with counts as (
    select workload_window, cached_weight, output_weight, is_swept, team, service, is_sampled is true as is_sample,
        uncached_input_tokens is null as lacks_input, output_tokens is null as lacks_output,
        sum(requests) as requests, sum(micros_in_flight) as micros,
        sum(uncached_input_tokens) as uncached, sum(cached_input_tokens) as cached, sum(output_tokens) as output
    from traffic
    join window_splits using (workload_window)
    where is_certain
    group by all
),
served as (
    select workload_window, w.team, w.service, is_swept,
        sum((w.served * if(e.replica_gpu_hours > 0, e.replica_gpu_hours::double * 3600e6 / micros(e.life_start, e.life_end), 1))::hugeint)
            as time
    from swept as w
    join evidence as e using (pod_window)
    join (select workload_window, is_swept from window_splits where is_swept) using (workload_window)
    group by all
),
parts as (
    select workload_window, team, service, requests, micros, token_share, if(is_swept, 0, micros) as time,
        if(is_sample, null, columns('^(uncached|cached|output)$')) as "\0"
    from with_token_shares('counts')
    union all by name
    select workload_window, team, service, time from served
),
users as (
    select workload_window, team, service, uncached is not null as has_input, output is not null as has_output,
        sum(requests)::bigint as requests, sum(micros)::bigint as micros, sum(uncached)::bigint as uncached_input_tokens,
        sum(cached)::bigint as cached_input_tokens, sum(output)::bigint as output_tokens, sum(time) as time,
        sum(token_share::decimal(18, 15))::double as token_share
    from parts
    group by all
)
select day, window_start, cluster, workload, u.* exclude (workload_window, time, token_share), recorded,
    count(token_share) over same > 0 as has_counts, if(wants_tokens and has_counts, 'tokens', 'seconds') as split,
    recorded * coalesce(time / nullif(sum(time) over same, 0), 0) as seconds_share,
    if(has_counts, recorded * coalesce(token_share, 0), seconds_share) as tokens_share
from users as u
join window_splits using (workload_window)
window same as (partition by workload_window)
