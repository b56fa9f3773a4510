-- One row per pod's window and claimant: the share that requests took inside their own session's hold, and the share
-- that the hold kept between them. Only request records can tell whose session was busy.
-- publish: by month, visible to admins
-- needs: open_holds
with times as (
    select pod_window, team, service, served as used, 0 as held from swept where in_own_session
    union all
    select pod_window, team, service, 0, weight from held_time where kind = 'session' and session_id is not null
)
select e.day, pod_window, t.team, t.service,
    sum(t.used) / 1000 / max(micros(e.life_start, e.life_end)) as used,
    sum(t.held) / 1000 / max(micros(e.life_start, e.life_end)) as held
from times as t
join evidence as e using (pod_window)
where e.evidence = 'requests'
group by all
