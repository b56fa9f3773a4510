-- A team whose month in progress is over its budget, or is forecast to end over it.
select 'warning' as severity, f.team as subject, round(greatest(f.forecast, f.expected_spent), 2) - t.monthly_budget as cost,
    format('{} has spent {:,.2f} {} of its {:,.2f} budget for {}', f.team, f.spent::double, $currency, t.monthly_budget, f.month)
        || case when f.forecast is null then '.' else format(', and is heading for {:,.2f}.', f.forecast::double) end
        as message,
    'See where it goes <how>, or raise the team''s monthly_budget.' as fix, 'month change ' || f.month as command
from team_forecasts as f
join team_settings as t on t.team_key = lower(f.team)
where f.is_running and round(greatest(f.forecast, f.expected_spent), 2) > t.monthly_budget and picked('teams', f.team)
    and exists (from billed_time where day >= f.first_day and in_period(day))
    and not exists (from unset_prices where day >= f.first_day)
