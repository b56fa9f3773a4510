-- One row per workload that one team alone owned in the period.
select workload, min(owner) as owner
from pods
where in_period(day)
group by workload
having count(distinct owner) = 1
