select distinct day from billed_windows order by day
