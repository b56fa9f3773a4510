-- One row per span with usage that no call has:
--   nameless  it is a call, but names no pod, workload, model or provider
--   excess    it has over 10% more tokens than the call that it records, or than the spans below it
with below as (select usage_above as node, sum(tokens) as tokens from span_tree where has_usage group by all),
recorded as (
    select node, coalesce(input_tokens, 0) + coalesce(output_tokens, 0) as tokens
    from (from call_members where calls = 1) join derived_calls using (call)
),
excess as (
    select node, t.service, greatest(below.tokens, recorded.tokens, 0) as counted, t.tokens - counted as tokens
    from span_tree as t
    left join below using (node)
    left join recorded using (node)
    anti join shared_usage using (node)
    anti join (from twin_spans where node <> first_twin) using (node)
    where t.tokens > 0 and t.tokens > counted * 1.1
)
select trace_id, span_id, start, 'excess' as reason, e.service, e.tokens::bigint as tokens, null as cost
from excess as e
join raw.spans as s on s.rowid = e.node
union all
select trace_id, span_id, start, 'nameless', service, coalesce(input_tokens, 0) + coalesce(output_tokens, 0), cost
from derived_calls
where coalesce(pod, workload, model, provider, fallback_provider) is null
