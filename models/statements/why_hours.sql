-- One row per ledger line, beside the charge that it is a part of: its pod's window, or its cluster's idle or overhead.
with lines as (
    select *, case when state in ('idle', 'overhead') then state else concat_ws('/', workload, pod) end as charge
    from ledger
    where in_view(day, cluster, team, service)
        and ($family is null or family = $family) and ($state is null or state = $state)
        and ($workload is null or names_workload($workload, workload)
            or workload in (select workload from workload_names where names_workload($workload, name)))
),
charges as (
    select cluster, window_start, window_end,
        case when role in ('idle', 'overhead') then role else concat_ws('/', workload, pod) end as charge,
        sum(cost) as cost, sum(gpu_hours) as gpu_hours, list_sort(list(distinct load_id)) as load_ids,
        max(micros(coalesce(life_start, window_start), coalesce(life_end, window_end))) / 3600e6 as hours
    from pod_windows
    where in_period(day)
    group by all
),
measured as (
    select l.*, c.load_ids, l.cost / nullif(c.cost, 0) as share, coalesce(c.cost, l.cost) as charged,
        nullif(coalesce(c.gpu_hours, l.gpu_hours), 0)::double as charged_gpu_hours,
        coalesce(charged_gpu_hours, c.hours) as quantity
    from lines as l
    left join charges as c using (cluster, window_start, window_end, charge)
)
select window_start as hour, service, workload, pod, state, quantity,
    case when charged_gpu_hours is not null then 'GPU-hours' when quantity is not null then 'hours' end as unit,
    charged / nullif(quantity, 0) as rate, share, cost, rule, evidence, hold_id, load_ids, follows
from measured
order by hour, cluster, workload, pod, state, service, rule, hold_id
