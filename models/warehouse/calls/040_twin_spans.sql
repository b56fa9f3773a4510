-- One row per span that has siblings like it. `first_twin` is the same for those that record one call, as two
-- instrumentors of one client do: the same model, tokens and times, and no difference in their ids.
with keyed as materialized (
    select node, hash(trace_id, sender, parent_id, input_tokens, output_tokens) as likeness
    from call_spans where not is_server
),
alike as (
    select *,
        -- One instrumentor names the model as it was asked for, another with the date of its version.
        list_transform(
            [model, response_model], lambda name: regexp_replace(lower(name), '^.*/|-\d{4}-?\d\d-?\d\d$', '', 'g')
        ) as models
    from call_spans
    semi join (from keyed semi join (select likeness from keyed group by all having count(*) > 1) using (likeness)) using (node)
),
compared as (
    select *, not coalesce(
        micros(lag(start) over siblings, start) <= 50000 and abs(micros(lag("end") over siblings, "end")) <= 50000
            and (start < lag("end") over siblings or start = lag(start) over siblings)
            and list_has_any(models, lag(models) over siblings),
        false
    ) as is_first
    from alike
    window siblings as (partition by trace_id, sender, parent_id, input_tokens, output_tokens order by start, span_id)
),
runs as (
    select *, sum(is_first::integer) over (order by trace_id, sender, parent_id, input_tokens, output_tokens, start, span_id) as run
    from compared
),
identified as (
    select node, span_id, run, request_id is null as lacks_id,
        coalesce(request_id, min(request_id) over (partition by run)) as id,
        -- Without output, calls made in parallel look alike. One instrumentor's spans are then different calls.
        if(output_tokens > 0, 1, row_number() over (partition by run, name_hash, request_id order by span_id)) as turn
    from runs
)
select node, first(node) over (partition by run, id, if(id is null, turn, 1) order by lacks_id, span_id) as first_twin
from identified
