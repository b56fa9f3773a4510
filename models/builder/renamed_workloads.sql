-- One row a compacted day, workload as it was named then, and workload that its pods now belong to.
select distinct day, k.workload, p.workload as workload_now
from raw.kept_windows as k
join published_pods as p using (day, cluster, namespace)
where p.pod = k.place and day between $first_day and $last_day
