-- One row per hold and day, with the pod that it found among that day's. `fits` counts the pods of its name.
-- needs: holds
with pieces as (
    select h.*, d.day, greatest(h.start, d.day_start) as piece_start, least(h."end", d.day_end) as piece_end
    from holds as h
    join days as d on h.start < d.day_end and (h."end" > d.day_start or h.start >= d.day_start)
),
found as (
    select h.hold, h.day, count(distinct p.cluster || '/' || p.namespace) as fits,
        if(fits = 1, min(p.cluster), null) as found_cluster, if(fits = 1, min(p.namespace), null) as found_namespace,
        if(fits = 1, arg_min(p.workload, (p.first_seen, p.workload)), null) as found_workload
    from pieces as h
    join published_pods as p on p.day = h.day and p.pod = h.pod
        and coalesce(h.cluster, p.cluster) = p.cluster and coalesce(h.namespace, p.namespace) = p.namespace
    group by h.hold, h.day
)
select h.*, coalesce(f.fits, 0) as fits, f.found_cluster, f.found_namespace, f.found_workload
from pieces as h
left join found as f using (hold, day)
