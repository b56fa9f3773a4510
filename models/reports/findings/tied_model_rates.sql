select 'warning' as severity, workload as subject, sum(cost) as cost,
    format('The rates for {} start on the same day and both match {}. The first was used.',
        tied_rates, workload) as message,
    'Give the one that should win a later `starts`, or narrow the other.' as fix
from api_daily
where tied_rates is not null and in_view(day, cluster, team, service)
group by workload, tied_rates
