-- The workloads with request records, or those of them that $name means.
select workload
from pool_users
where in_period(day)
    and ($name is null or workload in (select workload from workload_names where names_workload($name, name)))
group by workload
order by count(distinct team) desc, workload
