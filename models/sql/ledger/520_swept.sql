-- One row a segment and user of it, with the nanoseconds of the whole pod that its requests took.
-- With `progress` the running integral of 1 / max(demand, capacity), a request takes its ask times
-- progress(end) - progress(start). All sums are of integers, so the order of the rows changes nothing.
with pieces as materialized (
    select s.segment, s.capacity, r.team, r.service, r.task_id,
        case when r.task_id is not null then r.started_at end as task_request_at,
        own.segment is not null as in_own_session,
        case when s.has_gpus and r.gpus * 1e6 < s.capacity
            then greatest(cast(round(r.gpus * 1e6) as bigint), 1) else s.capacity end as ask,
        epoch_us(greatest(r.start, s.start)) as first_at, epoch_us(least(r."end", s."end")) as last_at
    from request_windows as r
    join segments as s on s.pod_window = r.pod_window and r.start < s."end" and r."end" > s.start
    left join (select distinct segment, session_id from open_holds where kind = 'session') as own
        on own.segment = s.segment and own.session_id = r.session_id
    where s.evidence = 'requests' and r.start < r."end"
),
events as (
    select segment, capacity, team, service, task_id, task_request_at, in_own_session, ask, first_at as moment, 1 as step
    from pieces
    union all
    select segment, capacity, team, service, task_id, task_request_at, in_own_session, ask, last_at, -1
    from pieces
),
intervals as (
    select *,
        (sum(step * ask) over (partition by segment order by moment rows unbounded preceding)) - step * ask as demand,
        1000 * (moment - (lag(moment, 1, moment) over (partition by segment order by moment))) as elapsed
    from events
),
integral as (
    select *,
        cast(round(elapsed * (least(demand, capacity) / capacity)) as bigint) as busy,
        sum(cast(round(elapsed * (capacity / greatest(demand, capacity))) as bigint))
            over (partition by segment order by moment) as progress
    from intervals
)
select segment, team, service, task_id, task_request_at, in_own_session,
    cast(round(sum(-step * progress) * (ask / capacity)) as bigint) as served,
    cast(sum(busy) as bigint) as busy
from integral
group by segment, team, service, task_id, task_request_at, in_own_session, ask, capacity
