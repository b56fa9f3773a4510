-- One row a pre-warm: a hit, a miss, or open.
with prewarms as materialized (
    select h.hold, claimed.pod, h.start, h."end", h.result, h.session_id, home.workload, home.owner,
        coalesce(h.cluster, home.cluster) as cluster, coalesce(h.namespace, home.namespace) as namespace,
        payer_of(h.team, h.service, home.owner) as team,
        coalesce(h.session_id, h.team, h.service) is null as takes_any
    from holds as h
    join prewarm_pods as claimed using (hold)
    left join prewarm_homes as home using (hold)
),
undecided as materialized (
    select *, unnest(range(hour_of(start), hour_of("end") + 1)) as hour from prewarms where result is null
),
arrivals as (
    select u.hold, true as is_on_pod, r.start, r.session_id, r.team, r.service
    from requests as r
    join undecided as u on u.pod = r.pod and u.hour = hour_of(r.start) and r.start between u.start and u."end"
        and coalesce(r.cluster = u.cluster, true) and coalesce(r.namespace = u.namespace, true)
    union all
    -- Records that name no pod: one that found this pod counts, and one that found none leaves a doubt.
    select u.hold, r.found_pod, r.started_at, r.session_id, r.team, r.service
    from undecided as u
    join billed as b on b.workload = u.workload and b.pod = u.pod and b.window_start <= u."end" and b.window_end > u.start
    join request_windows as r on r.workload_window = b.workload_window and u.hour = hour_of(r.started_at)
        and r.start = r.started_at and r.started_at between u.start and u."end"
    where not r.names_pod and (r.pod_window = b.pod_window or not r.found_pod)
    union all
    select p.hold, s.found_pod, s.start, s.session_id, s.team, s.service
    from prewarms as p
    join stored_sweeps as s on s.part = 'arrival' and s.workload = p.workload and s.pod = p.pod
        and s.start between p.start and p."end"
    union all
    -- A sweep that is out of date may not have known of the pre-warm.
    select p.hold, false, p.start, p.session_id, p.team, null
    from prewarms as p
    join stored_sweeps as s on s.part = 'window' and not s.is_current and s.workload = p.workload
        and s.window_start <= p."end" and s.window_end > p.start
),
claimed as (
    select p.hold, bool_or(a.is_on_pod) as is_hit
    from arrivals as a
    join prewarms as p using (hold)
    left join billed as b on b.workload = p.workload and b.pod = p.pod
        and a.start >= b.window_start and a.start < b.window_end
    where p.takes_any or a.session_id = p.session_id
        or (p.session_id is null and payer_of(a.team, a.service, coalesce(b.owner, p.owner)) = p.team)
    group by p.hold
)
select distinct p.hold,
    case
        when p.result = 'used' or claimed.is_hit then 'hit'
        when p.result is not null then 'miss'
        when claimed.hold is null and c.workload is not null then 'miss'
        else 'open'
    end as verdict
from prewarms as p
left join claimed using (hold)
left join (from published_coverage where day between $first_read_day and $last_read_day) as c
    on c.workload = p.workload and p."end" >= c.start and p."end" < c."end"
