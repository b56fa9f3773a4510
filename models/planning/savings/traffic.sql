-- One row: the work after over the work before. It is the services' tasks if `by_service`, else the workloads' requests.
with work as (
    select day, requests as count from serving_daily where list_contains($workloads, workload) and not $by_service
    union all
    select day, tasks from outcomes_daily where picked('services', service) and $by_service
)
select (coalesce(sum(count) filter (list_contains($after, day)), 0)
    / nullif(sum(count) filter (list_contains($before, day)), 0))::double as ratio
from work
