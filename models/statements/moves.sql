select month, team, sum(total) as total from month_totals group by all
