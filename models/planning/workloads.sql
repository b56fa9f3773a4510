-- One row per workload that the filters touch, with all the services that it works for and the names that find it.
with touched as (
    select workload, min(cluster) as cluster, list(distinct service order by service) as services,
        arg_max(gpu_model, day) as gpu_model, max(day) as last_day
    from ledger_daily
    where in_period(day) and workload is not null and state not in ('idle', 'overhead')
    group by workload
    having bool_or(picked('clusters', cluster) and picked('teams', team) and picked('services', service))
),
renamed as (select workload, list(distinct name) as names from workload_names where name <> workload group by workload)
select touched.*, [workload] || coalesce(names, []) as names
from touched
left join renamed using (workload)
order by workload
