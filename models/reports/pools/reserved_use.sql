-- One row per team's reservation. Working time is unknown if none of what it held was measured.
select team, nullif(scope, '') as scope, arg_max(gpus, day) as gpus, sum(reserved_hours) as reserved_gpu_hours,
    sum(held_hours) as held_gpu_hours,
    if(held_gpu_hours > 0 and sum(unmeasured_hours) >= 0.99 * held_gpu_hours, null, sum(working_hours)) as working_gpu_hours,
    sum(unused_hours) as unused_gpu_hours, sum(cost) as unused_cost
from reservation_days
where in_period(day) and picked('teams', team)
group by team, scope
order by unused_cost desc, team, scope
