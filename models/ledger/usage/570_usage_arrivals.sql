-- One row per pre-warm with no result, hour and kind of request that could make it a hit, with the first one's start.
-- publish: by month, visible to admins
-- needs: undecided
with hours as materialized (
    select *, unnest(range(hour_of(start), hour_of("end") + 1)) as hour
    from (select distinct hold, pod, start, "end", session_id from undecided)
),
arrivals as (
    select u.hold, u.pod, true as is_on_pod, r.start, r.team, r.service, r.cluster, r.namespace,
        r.sent_by is not null as is_from_team
    from requests as r
    join hours as u on u.pod = r.pod and u.hour = hour_of(r.start) and r.start between u.start and u."end"
    where u.session_id is null or r.session_id = u.session_id
    union all by name
    -- Records that name no pod: one that found this pod counts, and one that found none leaves a doubt.
    select u.hold, u.pod, r.found_pod as is_on_pod, r.start, r.team, r.service, u.workload, r.is_from_team
    from undecided as u
    join request_windows as r on r.workload_window = u.workload_window
        and r.start = r.started_at and r.start between u.start and u."end"
    where not r.names_pod and (r.pod_window = u.pod_window or not r.found_pod)
        and (u.session_id is null or r.session_id = u.session_id)
    union all by name
    select u.hold, u.pod, s.found_pod as is_on_pod, s.start, s.team, s.service, u.workload
    from undecided as u
    join stored_sweeps as s on s.part = 'arrival' and s.workload = u.workload and s.pod = u.pod
        and s.start between u.start and u."end"
    where u.session_id is null or s.session_id = u.session_id
    union all by name
    -- A sweep that is out of date may not have known of the pre-warm.
    select u.hold, u.pod, false as is_on_pod, greatest(u.start, s.window_start) as start, u.workload, true as fits_any
    from undecided as u
    join spark_windows as s on not s.is_current and s.workload_window = u.workload_window
)
-- A month compacted in format 2 kept none, so the first live day takes those of a pre-warm that reaches into it.
select greatest(d.day, (select max(first_live_day) from raw.compactions)) as day, a.* exclude (start),
    hour_of(start) as hour, min(start) as start
from arrivals as a
join days as d on a.start >= d.day_start and a.start < d.day_end
group by all
