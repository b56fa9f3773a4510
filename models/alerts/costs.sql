-- One row per team, service, cluster and origin, with its cost day by day. `own` leaves out the share of idle and
-- overhead, which moves whenever anyone else's use does. `origin` is set where some of its days were unrecorded.
with unrecorded as (
    select team, service, origin, list_sort(list(day) filter (day <= $last_day)) as unrecorded
    from unrecorded_days
    group by all
),
lines as (
    select l.day, l.team, l.service, l.cluster, u.origin, sum(l.cost)::double as loaded,
        coalesce(sum(l.cost) filter (l.state not in ('idle', 'overhead')), 0)::double as own
    from ledger_daily as l
    left join unrecorded as u
        on (u.team, u.service, u.origin) = (l.team, l.service, if(is_api(l.cluster), l.cluster, l.workload))
    where in_period(l.day)
    group by all
),
series as (
    select team, service, cluster, origin, list_sort(list({'day': day, 'own': own, 'loaded': loaded})) as points
    from lines
    group by all
)
select team, service, cluster, origin, [one.day for one in points] as days, [one.own for one in points] as own,
    [one.loaded for one in points] as loaded, coalesce(unrecorded, []) as unrecorded
from series
left join unrecorded using (team, service, origin)
order by team, service, cluster, origin
