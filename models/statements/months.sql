-- One row per month that has anything to show.
with closed as (select month from statements where reopened_at is null)
select month, month in (from closed) as is_closed
from (
    select strftime(day, '%Y-%m') as month from (select distinct day from billed_time)
    union select month from month_totals
    union select month from corrections
    union select month from statements
)
order by month desc
