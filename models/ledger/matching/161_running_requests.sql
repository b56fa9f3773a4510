-- The same without the wait in the queue, which uses no GPU: it runs for `running_micros` from `running_from`.
-- Its tokens are divided among its windows by that time. They are null where unknown, and 0 on a repeat.
-- view
-- reused by: spark
-- needs: request_windows
with admitted as (
    select *,
        least(epoch_us(started_at) + cast(round(1000 * least(greatest(coalesce(queue_ms, 0), 0), 1e12)) as bigint), epoch_us(ended_at))
            as admitted_at,
        -- No model answers an empty prompt, so zeros are no counts.
        case when is_sole and input_tokens + coalesce(output_tokens, 0) > 0 then if(is_repeat, 0, 1) end as copies,
        coalesce(cached_input_tokens, 0) as cached
    from request_windows
),
timed as (
    select *, least(greatest(admitted_at, epoch_us(start)), epoch_us("end")) as running_from,
        coalesce(greatest(epoch_us(start) - admitted_at, 0) / nullif(epoch_us(ended_at) - admitted_at, 0), 0) as done_before,
        if("end" = ended_at, 1, greatest(epoch_us("end") - admitted_at, 0) / greatest(epoch_us(ended_at) - admitted_at, 1))
            as done_after,
        -- Cached tokens that exceed the input were given beside it.
        if(cached > input_tokens, input_tokens, input_tokens - cached) as uncached
    from admitted
)
select *, epoch_us("end") - running_from as running_micros,
    copies * cast(round(uncached * done_after) - round(uncached * done_before) as bigint) as uncached_part,
    copies * cast(round(cached * done_after) - round(cached * done_before) as bigint) as cached_part,
    copies * cast(round(output_tokens * done_after) - round(output_tokens * done_before) as bigint) as output_part
from timed
