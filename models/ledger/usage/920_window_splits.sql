-- One row per workload's window that has request records: how they divide it, and the share of it that was `recorded`.
-- Under 90% of the engine's count, records divide only their share, by tokens or else by count. A known sample divides all.
-- needs: traffic
with windows as (
    select workload_window, day, window_start, cluster, workload, bool_and(evidence = 'requests') as is_swept
    from evidence
    group by all
),
records as (
    select workload_window, bool_and(is_sampled is true) as is_known_sample from traffic where is_certain group by all
),
counted as (
    select workload_window, greatest(requests, finished) / nullif(engine_requests, 0) as by_count,
        case when engine_is_whole and is_unambiguous and without_tokens = 0 then
            (input_tokens + coalesce(output_tokens, if(engine_output = 0, 0, null))) / nullif(engine_input + engine_output, 0)
        end as by_tokens
    from serving_sources
)
select w.*, coalesce(s.split = 'tokens', false) as wants_tokens,
    -- A workload without settings has the defaults, for trying the split by tokens.
    coalesce(s.output_token_weight, 4) as output_weight, coalesce(s.cached_token_weight, 0.1) as cached_weight,
    case
        when not w.is_swept and not r.is_known_sample and coalesce(c.by_count, c.by_tokens) < 0.9
            then least(coalesce(c.by_tokens, c.by_count), 1)
        else 1
    end as recorded
from windows as w
join records as r using (workload_window)
left join counted as c using (workload_window)
left join workload_settings as s using (workload_window)
