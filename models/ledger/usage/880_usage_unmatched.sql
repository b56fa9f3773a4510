-- One row per day and name that fits no billed pod, or several, with how many records gave it.
-- publish: by month, visible to admins
-- needs: targets, spark_windows, holds
select day, 'requests' as kind, * exclude (day) from lost_requests
union all by name
-- Those of a sweep count until all of its windows that day are swept again.
select d.day, 'requests' as kind, u.workload as name, u.fits, sum(u.requests)::bigint as records,
    u.cluster, u.namespace, u.names_pod, u.service
from raw.sweeps as u
join days as d on d.day_start = u.window_start
semi join spark_windows as s on s.load_id = u.load_id and s.window_start >= u.window_start and s.window_start < u.window_end
where u.part = 'unmatched'
group by all
union all by name
select w.day, 'requests' as kind, w.workload as name, 'replicas' as fits, sum(t.requests)::bigint as records
from traffic as t
join (select distinct workload_window, day, workload from evidence where evidence <> 'metrics') as w using (workload_window)
where t.is_certain and not t.found_pod
group by all
union all by name
select day, 'holds' as kind, pod as name, if(h.fits = 0, 'none', 'several') as fits, count(*) as records
from hold_pieces as h
where h.fits <> 1
group by all
