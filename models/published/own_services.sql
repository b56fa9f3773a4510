-- One row per service of a member's teams: the settings give it to one of them, or nobody else has run it.
-- Claims come before the policies, which hand parts of anyone's service to a platform team or a preemptor.
select service from assigned
union
select service
from claims
where state not in ('idle', 'overhead')
group by service
having bool_and(coalesce(team in (select team from own.teams), false))
