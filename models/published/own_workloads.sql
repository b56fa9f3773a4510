-- One row per day and workload of which a member's teams owned every pod, whoever its users were.
select day, workload
from claims
where workload is not null
group by day, workload
having bool_and(coalesce(owner in (select team from own.teams), false))
