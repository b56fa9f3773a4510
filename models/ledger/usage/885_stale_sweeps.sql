-- One row per day and workload whose sweep on Spark is out of date.
-- publish: by month, visible to admins
-- needs: spark_windows
select distinct b.day, b.cluster, b.workload
from spark_windows as s
join days as d on s.window_start >= d.day_start and s.window_start < d.day_end
join published_workload_names as b on b.day = d.day and b.name = s.workload
where not s.is_current
