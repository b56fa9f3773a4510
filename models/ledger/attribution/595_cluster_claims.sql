-- One row per cluster window and its idle, or its overhead. They have no payer yet.
select day, window_start, window_end, cluster, role as state, 'none' as evidence, false as is_standby,
    case when role = 'idle' then '__idle__' end as namespace,
    money(sum(cost)) as cost, money(sum(gpu_cost)) as gpu_cost, money(sum(gpu_hours)) as gpu_hours
from bill
where role in ('idle', 'overhead') and day between $first_day and $last_day
group by all
