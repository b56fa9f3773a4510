-- One row a workload that `[workloads]` has settings for. The longest name that fits wins.
select w.workload, s.* exclude (pattern)
from (select distinct workload from billed) as w
join workload_patterns as s on w.workload glob s.pattern or w.workload glob '*/' || s.pattern
qualify row_number() over (partition by w.workload order by len(s.pattern) desc, s.pattern) = 1
