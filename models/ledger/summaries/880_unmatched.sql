-- One row a day and name that fits no billed pod, or several, with how many records gave it.
-- Unmatched requests are also told apart by the place and the service that they name.
-- publish: by month, visible to admins
with lost_targets as (
    select t.day, t.target, coalesce(t.pod, t.workload, t.model) as name,
        t.cluster, t.namespace, t.pod is not null as names_pod,
        case when count(w.workload) > 1 and not bool_or(w.is_certain) then 'several' else 'none' end as fits
    from targets as t
    left join target_workloads as w using (day, target)
    group by t.day, t.target, name, t.pod, t.cluster, t.namespace
    having count(w.workload) = 0 or not bool_or(w.is_certain) or (t.pod is not null and count(w.pod) = 0)
)
select t.day, 'requests' as kind, t.name, t.fits, count(*) as records,
    t.cluster, t.namespace, t.names_pod, service_of(r.service) as service
from requests as r
join lost_targets as t using (target)
join days as d on d.day = t.day and r.start >= d.day_start and r.start < d.day_end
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
