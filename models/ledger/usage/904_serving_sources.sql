-- One row per workload's window, with what the engine and the records each say, and which is believed.
-- The two describe the same work, so they are never added. Health checks are taken out of the engine's counts.
-- publish: by month, visible to admins
-- needs: serving_pods
with engine as (
    select workload_window, day, window_start, window_end, cluster, workload,
        less(sum(finished_requests) filter (where is_counted), max(checks)) as engine_requests,
        less(sum(p.input_tokens) filter (where is_counted), max(check_input)) as engine_input,
        less(sum(p.output_tokens) filter (where is_counted), max(check_output)) as engine_output,
        engine_input + engine_output is not null and bool_and(counted_share = 1 or not is_counted) as engine_is_whole
    from serving_pods as p
    left join window_records using (workload_window)
    group by workload_window, day, window_start, window_end, cluster, workload
),
records as (
    select workload_window, requests, finished, is_unambiguous and is_current is not false as is_unambiguous,
        without_tokens, input_tokens, output_tokens, has_ttft, has_queue
    from window_records
    left join spark_windows using (workload_window)
),
covered as (
    select distinct e.workload_window
    from engine as e
    join published_coverage as c on c.day = e.day and c.workload = e.workload
        and c.start <= e.window_start and c."end" >= e.window_end
)
select e.*, r.* exclude (workload_window),
    covered.workload_window is not null
        and coalesce(r.finished, 0) * 10 < coalesce(e.engine_requests, 0) * 9 as is_sampled,
    covered.workload_window is not null and not is_sampled and coalesce(r.is_unambiguous, true) as records_are_whole,
    -- The engine also counts the tokens of aborted requests, which leave no record.
    case
        when e.engine_is_whole then 'engine'
        when records_are_whole and r.input_tokens is not null and r.without_tokens * 100 <= r.requests then 'records'
        when coalesce(e.engine_input, e.engine_output) is not null then 'engine, in part'
        when records_are_whole and coalesce(r.requests, 0) = 0 then 'silence'
        else 'records, in part'
    end as tokens_from
from engine as e
left join covered using (workload_window)
left join records as r using (workload_window)
