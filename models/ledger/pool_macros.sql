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

-- The tariffs in force. `ends` is included, and is at the latest the day before the workload's next tariff.
create macro current_tariffs(without_load := 0) as table
select * exclude (ends), ends as given_end,
    least(coalesce(ends, date '9999-01-01'), lead(starts - 1) over (partition by workload order by starts)) as ends
from (
    select * replace (name_key(workload) as workload, upper(currency) as currency)
    from raw.tariffs as t
    where load_id <> without_load
    qualify row_number() over (partition by starts, name_key(t.workload) order by load_id desc, rowid desc) = 1
);

-- The reservations in force, which end likewise at the next one of that team, cluster and GPU model.
create macro current_reservations(without_load := 0) as table
select * exclude (ends), ends as given_end,
    least(coalesce(ends, date '9999-01-01'), lead(starts - 1) over (partition by team, cluster, gpu_model order by starts))
        as ends
from (
    select * replace (team_of(team) as team, name_key(cluster) as cluster, name_key(gpu_model) as gpu_model)
    from raw.reservations as r
    where load_id <> without_load
    qualify row_number() over (
        partition by starts, team_of(r.team), name_key(r.cluster), name_key(r.gpu_model) order by load_id desc, rowid desc
    ) = 1
);
