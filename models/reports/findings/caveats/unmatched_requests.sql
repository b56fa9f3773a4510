-- A workload is in doubt once the requests that may be its own pass 1% of those that are known to be.
-- Requests on a day with no bill touch no figure, since the tasks of that day are left out too.
with known as (select workload, sum(requests) as requests from serving_daily where in_period(day) group by all),
suspects as (
    select workload
    from unmatched_suspects
    left join known using (workload)
    where fits = 'none' and in_period(day)
    group by workload, requests
    having sum(records) * 100 > coalesce(requests, 0)
)
select 'warning' as severity, null::double as cost,
    format('{:,} requests name {}, which matches no billed pod {}. They carry no cost.',
        sum(records)::bigint, some_of(list(distinct name)), day_range(min(day), max(day))) as message,
    'Load the allocations of those days, correct the names, or map the model <how>. If a provider answered '
        || 'them, list its host in the settings file and load them again.' as fix, 'models' as setting,
    'Some requests matched no billed pod. If they are part of its traffic, the figure is incomplete.' as caveat,
    (select list(workload) from suspects) as workloads,
    list(distinct service) filter (where day in (select day from billed_windows)) as services
from unmatched
where kind = 'requests' and fits = 'none' and in_period(day)
having count(*) > 0
