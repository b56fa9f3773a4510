-- One row a workload's window and user, where records decide who pays but not what the GPU was doing:
-- by seconds in flight under weaker evidence, or by weighted tokens where the settings ask for it.
-- needs: request_windows, stored_sweeps
with windows as (
    select workload_window, bool_and(evidence = 'requests') as is_swept from evidence group by all
),
weighed as materialized (
    select w.*, t.output_token_weight
    from windows as w
    left join (from workload_settings where split = 'tokens') as t using (workload_window)
    where not w.is_swept or t.workload_window is not null
),
records as (
    select r.workload_window, r.team, r.service, r.task_id,
        case when r.task_id is not null then r.started_at end as task_request_at,
        w.is_swept,
        sum(micros(r.start, r."end")) as micros,
        -- A request that crosses windows brings each its share of the tokens.
        sum(round(
            1e6 * (r.input_tokens + r.output_tokens * w.output_token_weight)
            * coalesce(micros(r.start, r."end") / nullif(micros(r.started_at, r.ended_at), 0), 1)
        )::hugeint) as tokens,
        bool_and(r.input_tokens + r.output_tokens * w.output_token_weight is not null) as has_tokens
    from request_windows as r
    join weighed as w using (workload_window)
    where r.is_certain
    group by all
    union all by name
    select workload_window, s.team, s.service, s.task_id, s.task_request_at, w.is_swept,
        s.micros_in_flight as micros, false as has_tokens
    from stored_sweeps as s
    join windows as w using (workload_window)
    where s.part = 'traffic' and s.is_certain
),
keyed as (
    select *, coalesce(bool_and(has_tokens) over same and sum(tokens) over same > 0, false) as is_by_tokens,
        -- Scaled down where the sum would overflow.
        if(is_by_tokens, ceil(tokens / greatest(1, sum(tokens) over same / 1e18)), micros)::bigint as weight
    from records
    window same as (partition by workload_window)
)
select workload_window, team, service, task_id, task_request_at, is_by_tokens, weight,
    sum(weight) over (partition by workload_window)::bigint as total
from keyed
where (is_by_tokens or not is_swept) and weight > 0
