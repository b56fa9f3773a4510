-- A template for attributes.py. `keys` numbers each attribute by its place among the names that are read, and
-- `found` has the values.
with groups as (
    select scopeSpans, {{{of_resource}}} as resource
    from (
        select scopeSpans, list_transform(resource.attributes, lambda one: list_position({names}, one.key)) as keys,
            list_transform(resource.attributes, lambda one: attribute_text(one.value)) as found
        from (select unnest(resourceSpans, max_depth := 2) from ({sources}))
    )
),
spans as (
    select *, list_transform(attributes, lambda one: list_position({names}, one.key)) as keys,
        list_transform(attributes, lambda one: attribute_text(one.value)) as found
    from (
        select resource, scope.name as scope, unnest(spans, max_depth := 2)
        from (select resource, unnest(scopeSpans, max_depth := 2) from groups)
    )
)
select hex_id(traceId) as trace_id, hex_id(spanId) as span_id, hex_id(parentSpanId) as parent_id,
    coalesce(name, '') as name, hash(name, scope) as name_hash, traceState as trace_state,
    span_time(startTimeUnixNano) as start, span_time(endTimeUnixNano) as "end",
    coalesce(status.code in ('2', 'STATUS_CODE_ERROR'), false) as has_failed,
    case {roles} end as marked_role, {own_model} is not null as names_model,
    case
        when name in {gateway_names} or starts_with(name, 'litellm') or scope = 'litellm'
            or list_has_any(keys, {gateway_keys})
        then list_filter(list_zip(keys, found), lambda one: one[1] is not null and one[2] is not null)
            ::struct(key integer, value varchar)[]
    end as gateway,
    {of_span}
from spans
