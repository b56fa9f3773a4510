-- One row per service and state: the whole service's cost on the days that outcomes cover.
select service, family, state,
    sum(money(cost * c.share)) + money(coalesce(sum(money(cost * c.share) * u.share), 0)) as cost
from (select *, date_trunc('month', day)::date as first_day from ledger_daily)
left join (from month_uplifts where $basis = 'invoiced') as u using (first_day, cluster, team)
join outcome_coverage as c using (day, service)
where in_period(day) and picked('services', service)
    and case $basis
        when 'direct' then state not in ('idle', 'overhead')
        when 'working' then family in ('working', 'hosted_api')
        else true
    end
group by all
