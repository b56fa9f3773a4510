-- One row a service with outcomes and period: its whole cost, whichever team or cluster is picked, since
-- outcomes have neither. `is_picked`: the filters touch it. `is_partial`: the viewer cannot see all of it.
with lines as (
    select day, service,
        sum(cost) as loaded,
        sum(cost) filter (where state not in ('idle', 'overhead')) as direct,
        sum(cost) filter (where family in ('working', 'hosted_api')) as working,
        sum(cost) filter (where state = 'unmeasured') as unmeasured,
        count(distinct team) as payers,
        bool_or(picked('clusters', cluster) and picked('teams', team)) as is_picked
    from ledger_daily
    where in_period(day) and service in (select service from outcome_payers where picked('services', service))
    group by all
),
days as (
    select day, service, l.unmeasured, l.is_picked, c.day is not null as is_covered,
        case $basis when 'loaded' then l.loaded when 'direct' then l.direct else l.working end as cost,
        l.loaded is not null as has_lines, coalesce(l.payers, 0) < p.payers as is_partial
    from outcome_payers as p
    left join lines as l using (day, service)
    full join outcome_coverage as c using (day, service)
    where in_period(day) and picked('services', service)
)
select service,
    case $by when 'day' then day when 'week' then date_trunc('week', day)::date end as period,
    sum(cost) filter (where is_covered) as cost,
    coalesce(sum(cost) filter (where not is_covered), 0) as cost_left_out,
    coalesce(sum(unmeasured) filter (where is_covered), 0) as unmeasured_cost,
    count(*) filter (where is_covered) as days_covered,
    bool_or(is_covered and has_lines) as has_lines,
    coalesce(bool_or(is_picked), false) as is_picked,
    coalesce(bool_or(is_covered and is_partial), false) as is_partial
from days
group by all
