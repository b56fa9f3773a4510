-- One row: spend without telemetry, and spend whose payer is only the fallback owner, with their workloads.
with workloads as (
    select workload,
        sum(cost) filter (state = 'unmeasured') as unmeasured,
        sum(cost) filter (owner_rule = 'owner: fallback' and team = owner and rule not like 'record:%') as unowned
    from ledger_daily
    where in_period(day)
    group by workload
)
select sum(w.unmeasured) as unmeasured, sum(w.unowned) as unowned,
    list(workload order by w.unmeasured desc, workload) filter (w.unmeasured <> 0) as unmeasured_in,
    list(workload order by w.unowned desc, workload) filter (w.unowned <> 0) as unowned_in
from workloads as w
