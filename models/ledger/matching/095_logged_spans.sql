-- One row per client's span that a gateway's log has under another id, with that id. The span has no response id and
-- the same tokens, or it was answered from the gateway's cache. Their times agree within a second, and each is the
-- other's nearest.
-- needs: raw.spans
with records as not materialized (
    select request_id, trace_id, span_id, recorded_by, provider, start, "end", epoch_us(start) // 1000000 as second,
        hash(input_tokens, coalesce(output_tokens, 0)) as tokens, input_tokens
    from raw.requests
    where start <= $end and "end" >= $start
),
spans as (
    select *, if(request_id = trace_id || '-' || span_id, tokens, hash(request_id || '_cache_hit')) as likeness,
        unnest([second - 1, second, second + 1]) as near
    from records
    where recorded_by = 'caller' and provider is null and input_tokens > 0
),
logged as (select *, unnest([tokens, hash(request_id)]) as likeness from records where trace_id is null),
pairs as (
    select s.trace_id, s.span_id, s.request_id as own_id, l.request_id, l.start,
        abs(micros(s.start, l.start)) + abs(micros(s."end", l."end")) as distance
    from spans as s
    join logged as l on l.likeness = s.likeness and l.second = s.near
    where l.start < s."end" and s.start < l."end"
        and greatest(abs(micros(s.start, l.start)), abs(micros(s."end", l."end"))) <= 1000000
)
select trace_id, span_id, own_id, request_id
from pairs
qualify row_number() over (partition by trace_id, span_id order by distance, request_id, start) = 1
    and row_number() over (partition by request_id, start order by distance, trace_id, span_id) = 1
