-- What the lines of an open month's statement add up to.
select coalesce(sum(total), 0) as total
from (select month, total from month_totals union all select month, amount from corrections)
where month = $month
