-- One row a service and state: the whole service's cost on the days that outcomes cover.
select service, family, state, sum(cost) as cost
from ledger_daily
semi join outcome_coverage using (day, service)
where in_period(day) and picked('services', service)
    and case $basis
        when 'direct' then state not in ('idle', 'overhead')
        when 'working' then family in ('working', 'hosted_api')
        else true
    end
group by all
