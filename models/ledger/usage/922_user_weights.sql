-- One row a workload's window and user, where records decide who pays but not what the GPU was doing:
-- by seconds in flight under weaker evidence, or by weighted tokens where the settings ask for it.
-- needs: window_splits
with weighed as materialized (from window_splits where wants_tokens or not is_swept),
records as (
    select workload_window, team, service, task_id, case when task_id is not null then started_at end as task_request_at,
        call, customer, output_part is not null as has_tokens, sum(running_micros) as micros,
        sum(uncached_part) as uncached, sum(cached_part) as cached, sum(output_part) as output
    from running_requests
    semi join weighed using (workload_window)
    where is_certain
    group by all
    union all by name
    select workload_window, team, service, task_id, task_request_at, customer, micros_in_flight as micros,
        uncached_input_tokens as uncached, cached_input_tokens as cached, output_tokens as output
    from stored_sweeps
    where part = 'traffic' and is_certain
),
counts as (from records join weighed using (workload_window)),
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
