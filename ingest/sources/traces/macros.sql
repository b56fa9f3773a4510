-- JavaScript writes an unknown count as NaN.
create macro attribute_text(value) as
    coalesce(nullif(value.stringValue, ''), value.intValue, nullif(value.doubleValue, 'NaN'), value.boolValue);

-- Tempo and protobuf's JSON write ids in base 64, which is padded at both of their lengths. Longer ids are Langfuse's.
create macro hex_id(id) as
    case
        when id in ('', '0', '0000000000000000') then null
        when ends_with(id, '=') then nullif(lower(hex(try(from_base64(id)))), '0000000000000000')
        when strlen(id) <= 32 then lower(id)
        else id
    end;

create macro span_time(nanos) as make_timestamp(nullif(try_cast(nanos as bigint), 0) // 1000);

-- vLLM wraps the caller's X-Request-Id as `chatcmpl-ID`, or `cmpl-ID-0` for a first prompt.
create macro bare_request_id(id) as
    case
        when starts_with(id, 'chatcmpl-') and strlen(id) > 9 then id[10:]
        when starts_with(id, 'cmpl-') or starts_with(id, 'embd-') then regexp_replace(id, '^....-(.+?)(-0)?$', '\1')
        else id
    end;

-- A number, or -1 for text that is none, which makes the span a bad row. Counts are capped, so that their sums fit.
create macro span_count(text) as
    case when text is not null then least(greatest(try_cast(text as bigint), -1), 1_000_000_000_000_000) end;
create macro span_number(text) as
    case when text is not null then coalesce(finite(try_cast(text as double)), -1) end;
