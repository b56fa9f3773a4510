-- One row per day and target that fits no billed pod, or several.
-- view
-- needs: targets
select t.day, t.target, coalesce(t.pod, t.workload, t.model) as name,
    t.cluster, t.namespace, t.pod is not null as names_pod,
    case when count(w.workload) > 1 and not bool_or(w.is_certain) then 'several' else 'none' end as fits
from targets as t
left join target_workloads as w using (day, target)
group by t.day, t.target, name, t.pod, t.cluster, t.namespace
having count(w.workload) = 0 or not bool_or(w.is_certain) or (t.pod is not null and count(w.pod) = 0)
