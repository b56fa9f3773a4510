-- One row per service that has a ledger line.
select distinct service from ledger_daily order by service
