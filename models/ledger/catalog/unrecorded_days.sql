-- One row per payer and day on which its cost from a shared workload or a hosted API (the `origin`) cannot be compared
-- with other days', since requests were not being recorded. A shared workload's cost then falls back on its owner.
-- publish: whole, visible by team
with recorded_time as (
    select day, workload as origin, sum(micros(start, "end")) as micros from published_coverage group by all
),
paid as (
    select team, service, cluster, workload, min(day) as first_day, max(day) as last_day
    from published_ledger_daily
    where workload is not null
    group by all
),
payers as (
    select team, service, if(is_api(cluster), cluster, workload) as origin,
        min(first_day) as first_day, max(last_day) as last_day
    from paid
    group by team, service, origin
    qualify is_api(origin) or count(*) over (partition by origin) > 1
),
lives as (
    select day, workload as origin, micros(min(first_seen), max(last_seen)) as micros
    from published_pods
    where workload in (select origin from recorded_time)
    group by all
),
recorded as (select distinct day, team, service from published_ledger_daily where evidence = 'requests'),
days as (
    select team, service, origin, first_day, first_day + unnest(range(-1, last_day - first_day + 57))::integer as day
    from payers
)
select day, team, service, origin
from days
left join recorded_time using (day, origin)
left join lives using (day, origin)
where case
    when not is_api(origin) then coalesce(recorded_time.micros, 0) < 0.75 * lives.micros
    -- A service that first calls a provider while its requests are being recorded has really begun to pay it.
    when day < first_day and (day, team, service) in (select (day, team, service) from recorded) then false
    else coalesce(recorded_time.micros, 0) < 22 * 3600e6
end
