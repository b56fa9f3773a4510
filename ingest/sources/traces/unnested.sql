-- One row per span of `export_requests`. `keys` numbers its attributes by their place in $names, its resource's with
-- negative numbers, and `found` has their values. No other attribute is kept.
with groups as (
    select scopeSpans, list_transform(resource.attributes, lambda one: -list_position($names, one.key)) as shared_keys,
        list_transform(resource.attributes, lambda one: attribute_text(one.value)) as shared
    from (select unnest(resourceSpans, max_depth := 2) from export_requests)
),
spans as (
    select *,
        list_concat(list_transform(attributes, lambda one: list_position($names, one.key)), shared_keys) as all_keys
    from (
        select shared_keys, shared, scope.name as scope, unnest(spans, max_depth := 2)
        from (select shared_keys, shared, unnest(scopeSpans, max_depth := 2) from groups)
    )
)
select hex_id(traceId) as trace_id, hex_id(spanId) as span_id, hex_id(parentSpanId) as parent_id,
    coalesce(name, '') as name, hash(name, coalesce(scope, '')) as name_hash, traceState as trace_state,
    span_time(startTimeUnixNano) as start, span_time(endTimeUnixNano) as "end",
    coalesce(status.code in ('2', 'STATUS_CODE_ERROR'), false) as has_failed,
    list_filter(all_keys, lambda key: key is not null) as keys,
    list_transform(
        list_where(
            list_concat(list_transform(attributes, lambda one: attribute_text(one.value)), shared),
            list_transform(all_keys, lambda key: key is not null)
        ),
        lambda text: if(starts_with(text, ' ') or ends_with(text, ' '), nullif(trim(text), ''), text)
    ) as found,
    coalesce(
        list_contains($gateway_names, name) or starts_with(name, 'litellm') or scope = 'litellm'
            or len(list_filter(keys, lambda key: key between 1 and $gateway_marks)) > 0,
        false
    ) as is_gateway
from spans
