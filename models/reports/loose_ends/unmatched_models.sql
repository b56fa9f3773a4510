-- One row per model or workload that requests name and no billed pod fits. A day with no bill says nothing of that.
select name as model, sum(records)::bigint as requests
from unmatched
where kind = 'requests' and fits in ('none', 'several') and not names_pod and day in (select day from billed_windows)
group by name
order by requests desc, name
