-- One row per pre-warm with no result, window, hour and kind of request that could make it a hit, with the first one's start.
-- sweep: arrival
-- reused by: spark
-- needs: undecided
with hours as (select *, unnest(generate_series(hour_of(start), hour_of("end"))) as hour from undecided),
arrived as (
    select u.hold, u.workload_window, u.pod, u.session_id, true as names_pod, true as found_pod,
        r.start, r.team, r.service, r.cluster, r.namespace, r.sent_by is not null as is_from_team
    from requests as r
    join hours as u on u.pod = r.pod and u.hour = hour_of(r.start) and r.start between u.start and u."end"
    where u.session_id is null or r.session_id = u.session_id
    union all
    -- Records that name no pod: one that found this pod counts, and one that found none leaves a doubt.
    select u.hold, u.workload_window, u.pod, u.session_id, false, r.found_pod, r.start, r.team, r.service, null, null, r.is_from_team
    from undecided as u
    join request_windows as r on r.workload_window = u.workload_window
        and r.start = r.started_at and r.start between u.start and u."end"
    where not r.names_pod and (r.pod_window = u.pod_window or not r.found_pod)
        and (u.session_id is null or r.session_id = u.session_id)
)
select workload_window, pod, session_id, names_pod, found_pod, team, service, cluster, namespace, is_from_team, min(start) as start
from arrived
group by hold, hour_of(start), workload_window, pod, session_id, names_pod, found_pod, team, service, cluster, namespace, is_from_team
