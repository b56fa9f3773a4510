-- One row per day, workload that `[workloads]` makes follow, and workload that it follows: the nearest of that name.
-- needs: workload_naming
with names as materialized (from published_workload_names where day between $first_read_day and $last_read_day),
routed as (
    select n.day, n.cluster, n.namespace, n.workload, s.follows
    from names as n
    join workload_naming as s on s.follows is not null and fits_workload(s.pattern, n.name)
    qualify row_number() over (partition by n.day, n.workload order by len(s.pattern) desc, s.pattern) = 1
)
select distinct f.day, f.workload, n.workload as lead_workload
from routed as f
left join names as n on n.day = f.day and n.workload <> f.workload and fits_workload(f.follows, n.name)
qualify dense_rank() over (partition by f.day, f.workload order by n.cluster <> f.cluster, n.namespace <> f.namespace) = 1
