-- One row per service that called hosted APIs on the days that its outcomes cover: their share of its own lines.
with calls as (
    select service, sum(cost) as cost, not bool_and(is_priced) as is_lower_bound
    from api_daily
    semi join outcome_coverage using (day, service)
    where in_period(day) and picked('services', service)
    group by service
),
pods as (
    select service, sum(cost) as cost
    from ledger_daily
    semi join outcome_coverage using (day, service)
    where in_period(day) and picked('services', service) and state not in ('idle', 'overhead', 'api')
    group by service
)
select service, if(pods.cost > 0, calls.cost / nullif(calls.cost + pods.cost, 0), 1)::double as hosted_share,
    is_lower_bound
from calls
left join pods using (service)
