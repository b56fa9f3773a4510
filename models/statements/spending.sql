-- One row a team: the month in progress from its forecast, any other from what it is worth.
-- Without an adjustment the two differ only in rounding, and the statement's cents are the ones to show.
with totals as (select team, sum(total) as total from month_totals where month = $month group by team),
adjusted as (select team from month_adjustments where month = $month)
select team, coalesce(if(team in (from adjusted), null, total), spent) as spent, forecast, billed_until
from forecasts
left join totals using (team)
where month = $month
union all
select team, total, total, null
from totals
where $month not in (select month from forecasts)
    and $month <= (select strftime(max(day), '%Y-%m') from billed_time)
