-- One row per month and team: what it is now worth in cents, with its adjustment and without corrections.
-- A closed month is worked out under its own settings, and `team_key` is the team's key under those.
-- publish: whole, visible by team
select month, team_of(w.team) as team, w.team as team_key, total from worked_totals as w
