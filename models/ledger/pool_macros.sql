-- Rows of `micros` and `uncached`, `cached` and `output` tokens, each with its share of its window's weighted tokens.
-- A row without counts is weighed by its time, at the window's tokens per second. Null if there is no such rate.
create macro with_token_shares(counts) as table
with weighed as (
    select *, round(1e3 * (uncached + cached * cached_weight + output * output_weight))::hugeint as tokens from query_table(counts)
),
rated as (
    select *, sum(tokens) over same as all_tokens, sum(micros) filter (where tokens is not null) over same as timed,
        coalesce(sum(micros) filter (where tokens is null) over same, 0) as uncounted
    from weighed
    window same as (partition by workload_window)
)
select * exclude (tokens, all_tokens, timed, uncounted),
    case
        when all_tokens > 0 and uncounted = 0 then coalesce(tokens, 0) / all_tokens
        when all_tokens > 0 and timed > 0 then coalesce(tokens / all_tokens * timed, micros) / (timed + uncounted)
    end as token_share
from rated;
