-- One row per requester, service and day with pre-warms: what the wrong ones cost. A day without any is a gap.
select day, team, service, coalesce(sum(cost) filter (verdict = 'miss'), 0) as cost,
    count(*) filter (starts_here and verdict = 'miss') as misses, count(*) filter (starts_here) as prewarms,
    list(distinct cluster) filter (cluster is not null) as clusters
from prewarms
where in_period(day) and service is not null
group by all
having count(*) filter (verdict = 'open') <= count(*) / 2
order by team, service, day
