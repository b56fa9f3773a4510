-- One row per pre-warm: a hit, a miss, or open.
-- needs: holds
with prewarms as materialized (
    select h.hold, max(h."end") as "end", max(h.result) as result, max(h.inferred_from) as inferred_from,
        origin.workload, origin.owner,
        coalesce(h.cluster, origin.cluster) as cluster, coalesce(h.namespace, origin.namespace) as namespace,
        payer_of(h.team, h.service, origin.owner) as team,
        h.session_id is not null as has_session, coalesce(h.team, h.service) is null as takes_any_team
    from holds as h
    left join prewarm_workloads as origin using (hold)
    where h.kind = 'prewarm'
    group by all
),
claimed as (
    select p.hold, bool_or(a.is_on_pod) as is_hit
    from published_usage_arrivals as a
    join prewarms as p using (hold)
    left join billed as b on b.workload = p.workload and b.pod = a.pod
        and a.start >= b.window_start and a.start < b.window_end
    where coalesce(a.cluster = p.cluster, true) and coalesce(a.namespace = p.namespace, true)
        and (a.workload is null or a.workload = p.workload)
        -- A session id that a team pushed is its own, and may be another team's too.
        and (p.takes_any_team or a.fits_any or (p.has_session and a.is_from_team is not true)
            or payer_of(a.team, a.service, coalesce(b.owner, p.owner)) = p.team)
    group by p.hold
)
select distinct p.hold,
    case
        when p.result = 'used' or claimed.is_hit then 'hit'
        when p.result is not null then 'miss'
        when claimed.hold is null and c.workload is not null and p.inferred_from is null then 'miss'
        else 'open'
    end as verdict
from prewarms as p
left join claimed using (hold)
left join (from published_coverage where day between $first_read_day and $last_read_day) as c
    on c.workload = p.workload and p."end" >= c.start and p."end" < c."end"
