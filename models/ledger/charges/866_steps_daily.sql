-- The steps summed by name. One that several teams pay for is counted on each one's row, so counts add up only across
-- `payers`, which stands for that set of teams. A step counts on the day that it starts.
-- publish: by month, visible by team
-- needs: steps
select day, team, service, step, kind, payers, count(*) filter (is_new) as count,
    count(*) filter (is_new and has_failed) as failed,
    sum(micros(start, "end")) filter (is_new)::bigint as micros,
    coalesce(sum(calls) filter (is_new), 0)::bigint as calls, sum(unpriced_calls)::bigint as unpriced_calls,
    count(*) - count(held_cost) as unmeasured_holds,
    money(sum(cost)) as cost, money(sum(failed_cost)) as failed_cost, money(sum(held_cost)) as held_cost,
    sum(held_gpu_seconds::decimal(24, 9))::double as held_gpu_seconds
from (
    select *, start >= day_start as is_new, bit_xor(hash(team)) over (partition by day, step_id, service) as payers
    from steps
    join days using (day)
    where kind <> 'wait'
)
group by all
