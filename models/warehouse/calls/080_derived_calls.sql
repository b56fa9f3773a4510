-- One row per call, in the columns of raw.requests. Each value is that of its innermost span that has one. A span
-- that wraps several calls gives them its model and provider, but not its id or its usage.
with members as not materialized (
    select m.call, m.rank, m.calls = 1 as is_own, m.calls = 1 and m.has_usage as has_usage, s.*
    from call_members as m
    join raw.spans as s on s.rowid = m.node
    where m.is_trusted
),
joined as (
    select call,
        arg_min(columns('^(model|response_model|service_tier|provider|fallback_provider|caller_.*)$'), rank),
        arg_min(columns('^(request_id|status|handled_as|pod|workload|namespace|cluster|gpus|.*_ms)$'), rank)
            filter (where is_own),
        arg_min(columns('_tokens$'), rank) filter (where has_usage),
        arg_min(columns('^(cost|currency)$'), rank) filter (where is_own and cost is not null),
        min(input_tokens) filter (where is_own) = 0 as used_nothing,
        bool_or(role = 'engine') is true as is_on_engine,
        arg_max(if(role in ('gateway', 'engine'), role, 'caller'), rank) filter (where is_own) as recorded_by
    from members
    group by call
),
loads as (
    select call, list_sort(list_distinct(flatten(list(loads)))) as span_loads
    from call_members
    join span_nodes using (node)
    where is_trusted
    group by call
),
owners as (
    select call, arg_min(columns('^(team|service|task_id|session_id|customer|step|step_id)$'), rank),
        bool_or(is_health_check) as is_health_check
    from (from call_members where distance = 0) join span_tree using (node)
    group by call
),
-- Format 2 stored requests and no spans. A call keeps the id that it was stored under, so the two merge.
stored_ids as (
    select call, min(old.request_id) as request_id
    from members as m
    join raw.requests as old on old.request_id = m.trace_id || '-' || m.span_id
    where m.is_own and old.trace_id is null
        and old.start between (select min(start) from call_spans) and (select max(start) from call_spans)
    group by call
),
calls as (
    select j.* exclude (input_tokens, output_tokens, cached_input_tokens, cache_write_tokens, cost, currency),
        coalesce(j.input_tokens, shared.input_tokens, if(used_nothing, 0, null)) as input,
        coalesce(j.output_tokens, shared.output_tokens, if(used_nothing, 0, null)) as output,
        coalesce(j.cached_input_tokens, shared.cached_input_tokens) as cached,
        coalesce(j.cache_write_tokens, shared.cache_write_tokens) as written,
        coalesce(j.cost, shared.cost) as cost, coalesce(j.currency, shared.currency) as currency,
        coalesce(cached, 0) + coalesce(written, 0) as cache,
        is_on_engine or provider is not distinct from 'ours' as is_ours
    from joined as j
    left join shared_usage as shared using (call)
)
select c.call, span_loads[-1] as load_id, span_loads, s.trace_id, s.span_id, s.start, s."end", s.sent_by,
    coalesce(stored.request_id, c.request_id, s.trace_id || '-' || s.span_id) as request_id,
    c.pod, c.workload, c.namespace, c.cluster, c.gpus, c.queue_ms, c.ttft_ms, c.status, c.recorded_by,
    coalesce(c.model, c.response_model) as model, c.response_model, c.service_tier,
    if(is_ours, null, c.provider) as provider,
    if(is_ours or c.provider is not null, null, c.fallback_provider) as fallback_provider,
    if(is_on_engine, null, c.caller_pod) as caller_pod, if(is_on_engine, null, c.caller_namespace) as caller_namespace,
    -- One span may give the input without the cache, and another the cache.
    if(cache > input, input + cache, input) as input_tokens, output as output_tokens,
    cached as cached_input_tokens, written as cache_write_tokens,
    if(is_on_engine, null, c.cost) as cost, if(is_on_engine, null, c.currency) as currency,
    case when o.is_health_check then 'health_check' when not is_on_engine or s.handled_as is not null then c.handled_as end
        as handled_as,
    o.team, o.service, if(o.is_health_check, null, coalesce(o.task_id, s.trace_id)) as task_id,
    o.session_id, o.customer, o.step, o.step_id,
    hash(s.trace_id, s.sent_by[1]) in (
        select hash(trace_id, sent_by[1]) from raw.spans semi join changed_traces using (trace_id) where is_sampled
    ) as is_sampled
from calls as c
join raw.spans as s on s.rowid = c.call
join loads using (call)
join owners as o using (call)
left join stored_ids as stored using (call)
