-- Records merge, so only an exact repeat makes an earlier one needless.
delete from raw.requests
where start >= $start and start < $end and rowid in (
    select rowid
    from raw.requests
    where start >= $start and start < $end and trace_id is null
    qualify row_number() over (
        partition by request_id, start, "end", pod, workload, model, namespace, cluster, team, service, task_id,
            session_id, gpus, input_tokens, output_tokens, queue_ms, ttft_ms, status, sent_by, provider, cost, currency,
            cached_input_tokens, handled_as, cache_write_tokens, service_tier, response_model, fallback_provider,
            customer, step
        order by load_id desc, rowid desc
    ) > 1
)
