-- One row per day and service, or day and workload, that re-charges have made wholly a member's teams' to pay.
select c.day, c.service, c.workload
from claims as c
left join parts as p on p.day = c.day and p.team = c.team and p.service = c.service
    and p.namespace is not distinct from c.namespace and p.workload is not distinct from c.workload
where c.state not in ('idle', 'overhead') and c.day in (select day from parts)
group by grouping sets ((c.day, c.service), (c.day, c.workload))
having bool_or(p.to_team is not null)
    and bool_and(coalesce(coalesce(p.to_team, c.team) in (select team from own.teams), false))
