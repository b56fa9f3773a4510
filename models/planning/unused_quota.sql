-- One row per reservation with whole GPUs that its team never held on any of the $days days, and what those cost it.
with daily as (
    select day, team, scope, max(gpus) as gpus, max(peak_gpus) as peak, sum(reserved_hours) as reserved_hours,
        sum(unused_hours) as unused_hours, sum(cost) as cost, bool_or(picked('clusters', cluster)) as is_picked
    from reservation_days
    where in_period(day) and picked('teams', team) and picked('services', 'reservation')
    group by day, team, scope
)
select team, scope, arg_max(gpus, day) as reserved, floor(min(gpus) - max(peak) + 1e-6)::integer as spare,
    spare * sum(cost) / nullif(sum(unused_hours), 0) as hourly_cost
from daily
group by team, scope
having count(*) = $days and bool_or(is_picked) and spare >= 1 and hourly_cost > 0
order by all
