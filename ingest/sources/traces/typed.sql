-- One row per span, in the columns of raw.spans. `reason` says why it is a bad row, if it is.
-- `goodspend.COLUMN` wins over what LiteLLM's rules say, and those over the dialects.
with counted as (
    select f.*, g.* exclude (file_row_number), s.certain_provider, s.likely_provider,
        span_count(coalesce(own_cached_input_tokens, g_cached_input_tokens, f.cached_input_tokens)) as cached,
        span_count(coalesce(own_cache_write_tokens, g_cache_write_tokens, f.cache_write_tokens)) as written,
        span_count(coalesce(own_input_tokens, f.input_tokens)) as given_input,
        span_count(uncached_input_tokens) as uncached,
        span_count(total_tokens) as total,
        span_count(coalesce(own_output_tokens, f.output_tokens)) as given_output,
        span_count(extra_output_tokens) as extra_output,
        if(not is_gateway, nullif(span_number(f.cost), 0), span_number(g_cost)) as dollars
    from flat as f
    left join gateway_calls as g using (file_row_number)
    left join servers as s on s.server = hash(f.host, f.provider, coalesce(f.model, f.response_model), f.cost is null)
),
tokens as (
    select *, coalesce(cached, 0) + coalesce(written, 0) as cache,
        given_output + coalesce(extra_output, 0) as output,
        case
            when given_input is null then uncached + cache
            when cache > given_input or total = given_input + cache + output then given_input + cache
            else given_input
        end as input,
        coalesce(input, 0) + coalesce(output, 0) + coalesce(total, 0) > 0 or dollars is not null as has_usage,
        case
            when name in ('goodspend.evaluation', 'goodspend.trace_evaluation') then name[11:]
            when is_gateway then if(g_request_id is null, null, 'gateway')
            when name = 'llm_request' or engine is not null then 'engine'
            when marked_role is not null then marked_role
            when names_model and operation is null and not has_usage then 'call'
        end as role,
        -- LiteLLM's other spans, such as polls, repeat the usage of a call.
        is_gateway and role is null as repeats_usage,
        role is distinct from 'engine' and not is_gateway as is_caller,
        -- A provider bills nothing for an error, but may for a stream that broke or a call that the client gave up on.
        -- Many spans name no cause, and only a quick failure is then taken for a refusal.
        ttft_seconds is not null or coalesce(
            regexp_matches(error, 'time.?out|deadline|cancel|abort|GeneratorExit|^(408|499|504)$', 'i'),
            "end" > start + interval 10 second
        ) as was_cut_short,
        has_failed and not has_usage and is_caller and role = 'call' and not was_cut_short
            and coalesce(nullif(certain_provider, 'ours'), likely_provider) is not null as is_free
    from counted
),
spans as (
    select file_row_number + 1 as row, trace_id, span_id, parent_id, role, name_hash,
        coalesce(try_cast(own_start as timestamptz) at time zone 'UTC', start) as start,
        coalesce(try_cast(own_end as timestamptz) at time zone 'UTC', "end") as "end",
        regexp_matches(trace_state, '(^|[,\s])ot=([^,]*;)?(th:0*[1-9a-f]|p:[1-9])') as is_sampled,
        coalesce(own_request_id, g_request_id, bare_request_id(request_id)) as request_id,
        coalesce(own_model, g_model, model) as model,
        coalesce(own_response_model, response_model) as response_model,
        coalesce(own_service_tier, service_tier) as service_tier,
        coalesce(own_status, if(has_failed, 'error', null)) as status,
        coalesce(lower(own_handled_as), g_handled_as, if(ends_with(name, ' /health'), 'health_check', null)) as handled_as,
        coalesce(own_provider, g_provider, if(is_caller, certain_provider, null)) as provider,
        coalesce(own_fallback_provider, g_fallback_provider, if(is_caller, likely_provider, null)) as fallback_provider,
        if(is_caller, pod, null) as caller_pod, if(is_caller, namespace, null) as caller_namespace,
        coalesce(own_pod, if(role = 'engine', pod, null)) as pod,
        coalesce(own_workload, if(role = 'engine', workload, null)) as workload,
        coalesce(own_namespace, if(role = 'engine', namespace, null)) as namespace,
        coalesce(own_cluster, if(role = 'engine', cluster, null)) as cluster,
        span_number(own_gpus) as gpus,
        coalesce(span_number(own_queue_ms), round(span_number(queue_seconds) * 1000, 6)) as queue_ms,
        coalesce(span_number(own_ttft_ms), round(span_number(ttft_seconds) * 1000, 6)) as ttft_ms,
        case when is_free then 0 when repeats_usage then null else nullif(coalesce(input, total - coalesce(output, 0)), 0) end
            as input_tokens,
        case when is_free then 0 when has_usage and not repeats_usage then greatest(output, total - input) end as output_tokens,
        cached as cached_input_tokens, written as cache_write_tokens,
        try_cast(coalesce(own_cost, dollars::varchar) as decimal(18, 9)) as cost,
        coalesce(upper(own_currency), if(own_cost is null and dollars is not null, 'USD', null)) as currency,
        coalesce(own_team, g_team, team) as team, coalesce(own_service, g_service, service) as service,
        coalesce(own_task_id, g_task_id, task_id) as task_id,
        coalesce(own_session_id, g_session_id, session_id) as session_id,
        coalesce(own_customer, g_customer, customer) as customer, own_step as step,
        if(role in ('tool', 'retrieval'), coalesce(tool, nullif(regexp_replace(name, '^execute_tool ', ''), '')), null) as tool,
        evaluation, if(evaluation is null, null, finite(try_cast(score as double))) as score,
        -- Yes and no are not verdicts here: they may answer whether a reply is toxic.
        case
            when evaluation is null then null
            when lower(label) in ('pass', 'passed', 'correct', 'success') then 'pass'
            when lower(label) in ('fail', 'failed', 'incorrect', 'failure') then 'fail'
        end as verdict,
        if(evaluation is null, null, upper(annotator) is not distinct from 'HUMAN') as is_by_person,
        least(cached, written, given_input, uncached, total, given_output, extra_output) < 0
            or greatest(cached, written, given_input, uncached, total, given_output, extra_output) >= 1e15 as has_bad_count,
        dollars < 0 or coalesce(own_cost, dollars::varchar) is not null as states_cost, dollars
    from tokens
)
select * exclude (has_bad_count, states_cost, dollars),
    case
        when trace_id is null or span_id is null then 'it has no traceId or no spanId; export it again'
        when start is null or "end" is null or start < '2000-01-01' then
            'its times are not nanoseconds since 1970; export it again'
        when "end" < start then 'it ends before it starts; check the clock of the program that wrote it'
        when "end" > $latest then 'it is dated too far ahead; check its year, or raise days_ahead under [limits]'
        when "end" > start + to_days(if(role in ('call', 'gateway', 'engine') or input_tokens > 0, $request_days, 366)) then
            'it lasts too long; check its times, or for a call raise request_days under [limits]'
        when has_bad_count or input_tokens < 0 then 'a count of tokens is not a whole number of at least 0'
        when dollars < 0 or (states_cost and cost is null) then 'its cost is not a number, or is too large for one call'
        when gpus <= 0 or queue_ms < 0 or ttft_ms < 0 then 'its GPUs or a latency is not a positive number'
        when not list_contains($currencies, currency) then 'goodspend.currency is unknown; write its ISO 4217 code, such as EUR'
        when not list_contains($handlings, handled_as) then
            'goodspend.handled_as must be one of ' || array_to_string($handlings, ', ')
        when strlen(concat(trace_id, span_id, parent_id, request_id, model, response_model, pod, step, tool, team, service,
            task_id, session_id, customer, evaluation)) > $longest then
            'its ids and names are longer than the limit of ' || $longest || ' characters'
    end as reason
from spans
