-- One row per day, workload and consumer, weighted by its serving cost on that day and the six before.
-- reused by: month try
with weights as (
    select s.day, s.workload, c.team, c.service, sum(c.cost) as weight
    from (select distinct day, coalesce(lead_workload, workload) as workload from claims where is_standby and $standby_policy = 'consumers') as s
    join published_claims_daily as c on c.workload = s.workload and c.day between s.day - $lookback and s.day
    where c.state = 'serving'
    group by all
    having weight > 0
)
select day, workload, team, service,
    fraction(sum(weight) over so_far - weight, sum(weight) over whole) as since,
    fraction(sum(weight) over so_far, sum(weight) over whole) as until
from weights
window whole as (partition by day, workload), so_far as (whole order by team, service)
