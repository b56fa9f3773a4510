-- One row per line of a stored statement, in cents. `team` follows today's aliases; the names are as closed.
-- By `teams_in_department`, a team's member can tell whether they see the whole department.
-- publish: whole, visible by team
with teams as (select team_key, team_of(team_key) as team from (select distinct team_key from raw.statement_lines))
select t.team, l.*, count(distinct team_key) over (partition by statement_id, department) as teams_in_department
from raw.statement_lines as l
join teams as t using (team_key)
