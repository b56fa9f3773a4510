-- The same by the pre-warm's key, which a stored sweep does not have.
-- publish: by month, visible to admins
-- needs: undecided
with claims as (
    select u.hold, u.pod, a.found_pod as is_on_pod, a.start, a.team, a.service, a.cluster, a.namespace, a.is_from_team,
        if(a.names_pod, null, u.workload) as workload
    from undecided as u
    join arrivals as a on a.workload_window is not distinct from u.workload_window and a.pod = u.pod
        and a.start between u.start and u."end"
    where u.session_id is null or a.session_id = u.session_id
    union all by name
    -- A sweep that is out of date may not have known of the pre-warm.
    select u.hold, u.pod, false as is_on_pod, greatest(u.start, s.window_start) as start, u.workload, true as fits_any
    from undecided as u
    join spark_windows as s on not s.is_current and s.workload_window = u.workload_window
)
-- A month compacted in format 2 kept none, so the first live day takes those of a pre-warm that reaches into it.
select greatest(d.day, (select max(first_live_day) from raw.compactions)) as day, a.* exclude (start),
    hour_of(start) as hour, min(start) as start
from claims as a
join days as d on a.start >= d.day_start and a.start < d.day_end
group by all
