-- One row a team: the month in progress from its forecast, any other from what it is worth.
select team, spent, forecast, billed_until from forecasts where month = $month
union all
select team, sum(total), sum(total), null
from month_totals
where month = $month and month not in (select month from forecasts)
    and month <= (select strftime(max(day), '%Y-%m') from billed_time)
group by team
