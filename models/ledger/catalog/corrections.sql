-- One row per correction that is not yet billed: the open month that carries it, and the month that it corrects.
-- publish: whole, visible by team
select month, corrects, team_of(w.team) as team, team_of(w.team) as team_key, w.team as corrects_team, amount, clusters
from worked_corrections as w
