-- One row per day and team with a budget. Without a forecast, the cost so far stands in.
select day, team, spent, expected_spent, coalesce(forecast, expected_spent) as forecast
from team_forecasts as f
semi join team_settings as t on t.team_key = name_key(f.team) and t.monthly_budget is not null
where in_period(day)
order by team, day
