-- One row per day and period of a pod's life with no sign of work, no declared pre-warm, and no counters from which
-- one could be inferred: `usage_lives`, priced. `team` is the pod's owner.
-- publish: by month, visible by team
-- needs: published_usage_lives
select l.day, l.cluster, l.namespace, l.workload, l.pod,
    arg_min(p.owner, p.window_start) as team, arg_min(p.service, p.window_start) as service,
    l.start, l."end", l.begins, l.ends, l.seen_seconds,
    money(sum(p.replica_cost)) as cost, money(sum(p.replica_gpu_hours)) as gpu_hours
from published_usage_lives as l
join priced as p on p.day = l.day and p.workload = l.workload and p.pod = l.pod
    and p.life_start < l."end" and p.life_end > l.start
where l.first_work is null and l.counted_until is null and not l.is_declared
group by all
