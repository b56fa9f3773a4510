select distinct day from billed_time order by day
