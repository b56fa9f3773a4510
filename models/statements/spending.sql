-- One row per team: the month in progress from its forecast, any other from its current totals.
-- Without an adjustment the two differ only in rounding, and the statement's cents are the ones to show.
with totals as (select team, sum(total) as total from month_totals where month = $month group by team),
adjusted as (select team from month_adjustments where month = $month),
latest as (from team_forecasts where month = $month and is_latest)
select team, coalesce(if(team in (from adjusted), null, total), spent) as spent, forecast::decimal(28, 2) as forecast,
    billed_until, expected_spent - l.spent as expected_adjustment, is_incomplete
from latest as l
left join totals using (team)
where is_running
union all
select team, coalesce(total, 0), coalesce(total, 0) + coalesce(uninvoiced_change, 0), null,
    coalesce(expected_adjustment, 0), coalesce(is_incomplete, false)
from totals
full join latest using (team)
where not exists (from latest where is_running) and $month <= (select strftime(max(day), '%Y-%m') from billed_time)
