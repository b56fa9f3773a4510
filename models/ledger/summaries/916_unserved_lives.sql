-- One row a day and stretch of a serving pod's life in which it served nothing and no pre-warm was declared:
-- `usage_lives`, priced. `team` is the pod's owner.
-- publish: by month, visible by team
-- needs: published_usage_lives
select l.day, l.cluster, l.namespace, l.workload, l.pod,
    arg_min(p.owner, p.window_start) as team, arg_min(p.service, p.window_start) as service,
    l.start, l."end", l.begins, l.ends, l.seen_seconds,
    money(sum(p.replica_cost)) as cost, money(sum(p.replica_gpu_hours)) as gpu_hours
from (select *, unnest(pod_windows) as pod_window from published_usage_lives) as l
join priced as p using (pod_window)
group by all
