-- One row a service that has a line on the workload, the dearest first.
select service from ledger_daily where workload = $workload group by service order by sum(cost) desc, service
