-- A router's lines reach the services of the workload that it follows, but stay under its own workload.
select 'info' as severity, follows as subject, sum(cost) as cost,
    format('{} follows {}. That cost reaches the same teams and outcomes, but is not in the cost per token of {}.',
        some_of(list(distinct workload)), follows, follows) as message,
    'To count it there, give both one name and a `replica_label` under [workloads.PATTERN].' as fix,
    'Its cost per token leaves out a router or cache that follows it.' as caveat,
    [follows] as workloads, []::varchar[] as services, list(distinct service) as spared_services, true as is_about_price
from ledger_daily
where in_period(day) and picked('clusters', cluster) and follows in (select workload from serving_costs where in_period(day))
group by follows
