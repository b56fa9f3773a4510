-- One row per hold. A follower's joins an overlapping one of its replica that has its id, or its kind and claimant.
-- needs: loaded_holds, session_holds, load_holds, start_holds
with pod_holds as (
    from loaded_holds union all by name from session_holds union all by name from load_holds union all by name from start_holds
),
placed as materialized (
    select distinct h.*, r.workload as its_workload, r.replica, r.is_lead, r.may_be_spare
    from pod_holds as h
    join days as d on h.start < d.day_end and h."end" >= d.day_start
    join replica_pods as r on r.day = d.day and r.pod = h.pod
        and coalesce(h.cluster, r.cluster) = r.cluster and coalesce(h.namespace, r.namespace) = r.namespace
),
twins as materialized (
    select h.hold, h.start, h."end", h.result, twin.hold as twin
    from placed as h
    join placed as twin on twin.its_workload = h.its_workload and twin.replica = h.replica and twin.kind = h.kind
        and twin.start <= h."end" and twin."end" >= h.start and twin.pod <> h.pod
        and (twin.is_lead or twin.pod < h.pod) and not twin.may_be_spare
    where not h.is_lead and not h.may_be_spare and (
        (twin.hold_id, twin.sent_by[1]) is not distinct from (h.hold_id, h.sent_by[1]) or (
        (twin.team, twin.service, twin.session_id, twin.caused_by)
            is not distinct from (h.team, h.service, h.session_id, h.caused_by)
        and coalesce(twin.result = h.result, true) and twin.start < h."end" and twin."end" > h.start
    ))
    qualify row_number() over (
        partition by h.hold order by twin.hold_id <> h.hold_id, not twin.is_lead, twin.pod, twin.start, twin.hold_id
    ) = 1
),
-- One whose twin has joined a third stays as it is.
joining as materialized (from twins where twin not in (select hold from twins)),
joined as (select twin as hold, min(start) as start, max("end") as "end", max(result) as result from joining group by all)
select h.* replace (
    least(h.start, j.start) as start, greatest(h."end", j."end") as "end", coalesce(h.result, j.result) as result
)
from pod_holds as h
anti join joining using (hold)
left join joined as j using (hold)
