-- One row per service that has a line on the workload, most expensive first.
select service from ledger_daily where workload = $workload group by service order by sum(cost) desc, service
