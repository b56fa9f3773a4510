-- One row a line of a stored statement, in cents. `team` follows today's aliases; the names are as closed.
-- publish: whole, visible by team
with teams as (select team_key, team_of(team_key) as team from (select distinct team_key from raw.statement_lines))
select t.team, l.* from raw.statement_lines as l join teams as t using (team_key)
