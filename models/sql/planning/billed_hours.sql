-- One row a cluster: the hours that have a bill, and their first and last day.
select cluster, sum(micros(window_start, window_end)) / 3600e6 as hours, min(day) as first_day, max(day) as last_day
from billed_windows
where in_period(day) and picked('clusters', cluster)
group by cluster
