-- One row per request and segment that it was in flight in, with the millionths of a GPU that it asks for.
-- view
-- reused by: spark
select s.segment, s.capacity, r.team, r.service, r.task_id, r.call, r.customer,
    case when r.task_id is not null then r.started_at end as task_request_at,
    own.segment is not null as in_own_session,
    case when s.has_gpus and r.gpus * 1e6 < s.capacity
        then greatest(cast(round(r.gpus * 1e6) as bigint), 1) else s.capacity end as ask,
    greatest(r.running_from, epoch_us(s.start)) as first_at, epoch_us(least(r."end", s."end")) as last_at
from running_requests as r
join segments as s on s.pod_window = r.pod_window and r.running_from < epoch_us(s."end") and r."end" > s.start
left join (select distinct segment, session_id from open_holds where kind = 'session') as own
    on own.segment = s.segment and own.session_id = r.session_id
where s.evidence = 'requests' and r.running_micros > 0
