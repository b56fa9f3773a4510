-- One row per service that completed requests, over the days on which they are known. The most expensive comes first.
select service, sum(completed)::bigint as completed_requests, sum(d.cost) as cost,
    sum(d.cost) / completed_requests as cost_per_completed_request,
    count(distinct day) as days
from request_days as d
where in_view(day, cluster, team, service) and service not in ('platform', 'unassigned')
group by service
having completed_requests > 0 and sum(d.cost) > 0
order by cost desc, service
