-- One row per service that completed requests, over the days on which they are known. The most expensive comes first.
select service, sum(completed) filter (is_counted)::bigint as completed_requests, sum(d.cost) filter (is_counted) as cost,
    sum(d.cost) filter (is_counted) / completed_requests as cost_per_completed_request,
    count(distinct day) filter (is_counted) as days
from request_days as d
where in_view(day, cluster, team, service) and service not in ('platform', 'unassigned')
group by service
having completed_requests > 0 and sum(d.cost) filter (is_counted) > 0
order by cost desc, service
