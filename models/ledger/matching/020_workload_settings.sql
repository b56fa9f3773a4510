-- One row per workload's window that `[workloads]` has settings for. The longest name that fits wins.
-- needs: workload_patterns
with fitting as (
    select n.day, n.workload, s.*
    from published_workload_names as n
    join workload_patterns as s on fits_workload(s.pattern, n.name)
    where n.day between $first_read_day and $last_read_day
    qualify row_number() over (partition by n.day, n.workload order by len(s.pattern) desc, s.pattern) = 1
)
select distinct workload_window, f.* exclude (day, workload, pattern)
from fitting as f
join billed using (day, workload)
