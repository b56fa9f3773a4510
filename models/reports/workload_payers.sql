-- One row per workload, with the services that have a line on it.
select workload, list(distinct service) as services
from ledger_daily
where in_period(day) and workload is not null and service is not null
group by workload
