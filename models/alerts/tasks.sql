-- One row a service and day with tasks that count. `team` is its only payer that day, and `is_partial` says that
-- the viewer cannot see all of its cost.
with counts as (
    select day, service,
        coalesce(sum(tasks) filter (result = 'verified'), 0)::bigint as verified,
        coalesce(sum(tasks) filter (result = 'late'), 0)::bigint as late,
        coalesce(sum(tasks) filter (result = 'failed'), 0)::bigint as failed,
        coalesce(sum(tasks) filter (result = 'pending'), 0)::bigint as pending
    from outcome_tasks
    where left_out is null and in_period(day)
    group by all
),
seen as (
    select day, service, count(distinct team) as payers, min(team) as team
    from ledger_daily
    where in_period(day) and service in (select service from counts)
    group by all
)
select c.*, if(p.payers = 1, seen.team, null) as team, coalesce(seen.payers, 0) < coalesce(p.payers, 0) as is_partial
from counts as c
left join seen using (day, service)
left join outcome_payers as p using (day, service)
order by c.service, c.day
