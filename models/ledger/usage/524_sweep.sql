-- One row per segment and user of it, with the nanoseconds of the whole pod that its requests took.
-- With `progress` the running integral of 1 / max(demand, capacity), a request takes its ask times
-- progress(end) - progress(start). Demand is zero between segments, so one sorted pass serves them all,
-- and all sums are of integers, so the order of simultaneous events changes nothing.
-- sweep: share
-- reused by: spark
-- needs: request_windows
with pieces as materialized (
    select *, hash(team, service, task_id, task_request_at, call, customer, in_own_session) as claim from request_pieces
),
events as (
    select segment, first_at as moment, ask as change, capacity, claim from pieces
    union all
    select segment, last_at, -ask, capacity, claim from pieces
    order by segment, moment
),
intervals as (
    select *,
        cast(sum(change) over (rows unbounded preceding) as bigint) - change as demand,
        1000 * (moment - (lag(moment) over ())) as elapsed
    from events
),
integral as (
    select *,
        case
            when demand <= 0 then 0 when demand >= capacity then elapsed
            else cast(round(elapsed * (demand / capacity)) as bigint)
        end as busy,
        cast(sum(case
            when demand <= 0 then 0 when demand <= capacity then elapsed
            else cast(round(elapsed * (capacity / demand)) as bigint)
        end) over (rows unbounded preceding) as bigint) as progress
    from intervals
),
taken as (
    select segment, claim, cast(sum(busy) as bigint) as busy,
        cast(round(sum(case when change < 0 then progress else -progress end) * (abs(change) / capacity)) as bigint)
            as served
    from integral
    group by segment, claim, abs(change), capacity
),
claimants as (
    select claim, any_value(team) as team, any_value(service) as service, any_value(task_id) as task_id,
        any_value(task_request_at) as task_request_at, any_value(call) as call, any_value(customer) as customer,
        any_value(in_own_session) as in_own_session
    from pieces
    group by claim
)
select s.workload_window, t.segment, c.team, c.service, c.task_id, c.task_request_at, c.call, c.customer, c.in_own_session,
    t.served, t.busy
from taken as t
join claimants as c on c.claim = t.claim
join segments as s on s.segment = t.segment
