-- One row per workload's window that has request records or notes.
-- sweep: window
-- reused by: spark
-- needs: changed_targets
with records as (
    select workload_window,
        count(*) filter (where counts) as requests,
        count(*) filter (where "end" = ended_at) as finished,
        bool_and(is_certain and is_sole) as is_unambiguous,
        count(*) filter (where counts and input_tokens is null and not has_failed) as without_tokens,
        sum(input_tokens) filter (where counts)::bigint as input_tokens,
        sum(output_tokens) filter (where counts)::bigint as output_tokens,
        count(ttft_ms) filter (where counts) > 0 as has_ttft,
        count(queue_ms) filter (where counts) > 0 as has_queue
    from request_windows
    group by all
)
select * from records full join recorded_notes using (workload_window)
