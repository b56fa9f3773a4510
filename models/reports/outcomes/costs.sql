-- One row per service with outcomes or traced tasks, and period: its whole cost, whichever team or cluster is picked, since
-- outcomes have neither. `is_picked`: the filters touch it. `is_partial`: the viewer cannot see all of it.
with lines as (
    select day, service,
        sum(cost) as loaded,
        sum(cost) + money(coalesce(sum(cost * u.share), 0)) as invoiced,
        bool_or(u.share is null and cost <> 0) as lacks_invoice,
        bool_or(abs(u.share) > $invoice_tolerance and cost <> 0) as has_far_invoice,
        sum(cost) filter (where state not in ('idle', 'overhead')) as direct,
        sum(cost) filter (where family in ('working', 'hosted_api')) as working,
        sum(cost) filter (where state = 'unmeasured') as unmeasured,
        count(distinct team) as payers,
        bool_or(list_contains($unpriced::varchar[], name_key(cluster)) and cost <> 0) as lacks_price,
        bool_or(picked('clusters', cluster) and picked('teams', team)) as is_picked
    from (select *, date_trunc('month', day)::date as first_day from ledger_daily)
    left join (from month_uplifts where $basis = 'invoiced') as u using (first_day, cluster, team)
    where in_period(day) and service in (select service from outcome_payers where picked('services', service))
    group by all
),
days as (
    select day, service, l.unmeasured, l.is_picked, l.lacks_price, l.lacks_invoice, l.has_far_invoice,
        c.day is not null as is_covered, c.share, c.unrecorded, p.requests,
        case $basis
            when 'loaded' then l.loaded when 'direct' then l.direct when 'working' then l.working else l.invoiced
        end as cost,
        l.loaded is not null as has_lines, coalesce(l.payers, 0) < p.payers as is_partial
    from outcome_payers as p
    left join lines as l using (day, service)
    full join outcome_coverage as c using (day, service)
    where in_period(day) and picked('services', service)
),
history as (
    select service, sum(requests) as requests
    from outcome_coverage
    left join outcome_payers using (day, service)
    group by all
),
-- Only for outcomes on seven days over two weeks, so that a few evaluations are not taken for a trickle.
paces as (
    select service, median(tasks) as tasks
    from (select service, day, sum(tasks) as tasks from outcome_tasks where tasks > 0 group by all)
    group by all
    having count(*) >= 7 and max(day) - min(day) >= 13
),
-- Hardly any real service passes this many tasks in a row.
flawless as (
    select service from outcome_tasks group by all
    having sum(tasks) filter (result in ('verified', 'late')) >= 300 and count(*) filter (result = 'failed' and tasks > 0) = 0
)
select service,
    case $by when 'day' then day when 'week' then date_trunc('week', day)::date end as period,
    sum(money(money(cost) * share)) as cost,
    coalesce(sum(cost - money(money(cost) * coalesce(share, 0))), 0) as cost_left_out,
    coalesce(sum(money(money(unmeasured) * share)), 0) as unmeasured_cost,
    sum(unrecorded)::bigint as unrecorded,
    sum((days.requests * share)::decimal(38, 3)) as requests, round(any_value(history.requests)) as requests_ever,
    any_value(paces.tasks) as usual_tasks, service in (from flawless) as never_fails,
    count(*) filter (where is_covered) as days_covered,
    bool_or(is_covered and has_lines) as has_lines,
    $basis = 'invoiced' and coalesce(bool_or(is_covered and lacks_invoice), false) as lacks_invoice,
    coalesce(bool_or(is_covered and has_far_invoice), false) as has_far_invoice,
    coalesce(bool_or(is_picked), false) as is_picked, bool_or(lacks_price) as lacks_price,
    coalesce(bool_or(is_covered and is_partial), false) as is_partial
from days
left join history using (service)
left join paces using (service)
group by all
having bool_or(is_covered) or service in (select service from outcome_tasks)
