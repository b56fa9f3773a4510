-- One row per derived session hold and day: from a session's request on a pod until the time-out after its last.
-- It yields to a declared session hold on that pod that overlaps it and names the same session, or none.
-- needs: workload_settings
with pods as materialized (
    select b.pod_window, b.cluster, b.namespace, b.pod, b.workload,
        to_microseconds(round(s.session_timeout_s * 1e6)::bigint) as timeout
    from billed as b
    join workload_settings as s using (workload_window)
    where s.session_timeout_s is not null
),
kept as (
    select p.cluster, p.namespace, p.pod, p.workload, r.session_id, r.team, r.service, d.day,
        if(r.is_from_team, name_key(r.service), null) as sender, -- two teams may push the same session id
        greatest(r.start, d.day_start) as start, least(r."end" + p.timeout, d.day_end) as "end"
    from request_windows as r
    join pods as p using (pod_window)
    join days as d on r.start < d.day_end and r."end" + p.timeout > d.day_start
    where r.session_id is not null and d.day between $first_day and $last_day
),
keyed as (select *, hash(day, workload, pod, session_id, sender) as key from kept),
sessions as (
    select cluster, namespace, pod, workload, session_id, sender, min(start) as start, max("end") as "end",
        arg_min(team, (start, team)) as team, arg_min(service, (start, service)) as service
    from with_runs('keyed')
    group by day, cluster, namespace, pod, workload, session_id, sender, run
)
select hash(s.workload, s.pod, s.session_id, s.sender, s.start) as hold,
    concat('session/', s.session_id, '/', strftime(s.start, '%Y%m%dT%H%M%S.%g')) as hold_id,
    'session' as kind, true as derived, s.* exclude (sender)
from sessions as s
anti join (from loaded_holds where kind = 'session') as declared
    on declared.pod = s.pod and declared.start < s."end" and declared."end" > s.start
    and coalesce(declared.session_id = s.session_id, true)
    and (declared.sent_by is null or may_be_senders(declared.sent_by, declared.service, s.team, s.service))
    and coalesce(declared.namespace = s.namespace, true) and coalesce(declared.cluster = s.cluster, true)
