select day, bool_or(is_api(workload)) as is_of_api
from ((from coverage except from coverage_before) union all (from coverage_before except from coverage))
group by day
