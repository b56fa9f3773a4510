-- One row a day that has lines. Only hosted APIs have any without a bill.
select distinct day from ledger_daily
