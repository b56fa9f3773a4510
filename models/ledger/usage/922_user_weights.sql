-- One row per workload's window and user, where records decide who pays but not what the GPU was doing:
-- by seconds in flight under weaker evidence, or by weighted tokens where the settings ask for it.
-- needs: window_splits
with counts as (
    select w.*, team, service, task_id, task_request_at, call, customer, micros_in_flight as micros,
        uncached_input_tokens as uncached, cached_input_tokens as cached, output_tokens as output
    from traffic
    join (from window_splits where wants_tokens or not is_swept) as w using (workload_window)
    where is_certain
),
keyed as (
    select *, coalesce(wants_tokens and token_share is not null, false) as is_by_tokens,
        if(is_by_tokens, round(token_share * 1e15), micros)::bigint as weight
    from with_token_shares('counts')
),
summed as (
    select workload_window, team, service, task_id, task_request_at, call, customer, is_by_tokens, recorded,
        sum(weight)::bigint as weight
    from keyed
    where (is_by_tokens or not is_swept) and weight > 0
    group by all
)
select *, sum(weight) over (partition by workload_window)::bigint as total from summed
