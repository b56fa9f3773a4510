-- One row a day and stretch of a serving pod's life in which it served nothing and no pre-warm was declared.
-- `begins` and `ends`: the life does so here, while its cluster was being billed.
-- publish: by month, visible to admins
-- needs: serving_pods
with serving as (from evidence semi join serving_pods using (day, workload)),
lives as (
    select l.*, sum(l.begins::integer) over (partition by l.pod_day order by l.life_start) as life
    from pod_lives as l
    semi join serving using (pod_window)
),
claimed as (
    select pod_window from hold_windows where kind = 'prewarm'
    union select pod_window from serving_pods
    where busy_micros > 0 or finished_requests > 0 or input_tokens > 0 or output_tokens > 0
    union select pod_window from request_windows
    union select pod_window from billed semi join (from stored_sweeps where part = 'share') using (workload_window, pod)
),
unserved as (
    select e.day, e.cluster, e.namespace, e.workload, e.pod,
        min(l.life_start) as start, max(l.life_end) as "end", bool_or(l.begins) as begins, bool_or(l.ends) as ends,
        coalesce(sum(p.seen_micros), 0) / 1e6 as seen_seconds,
        list(pod_window order by l.life_start) as pod_windows
    from lives as l
    join evidence as e using (pod_window)
    left join serving_pods as p using (pod_window)
    left join claimed using (pod_window)
    group by e.day, e.cluster, e.namespace, e.workload, e.pod, l.life
    having count(claimed.pod_window) = 0
),
windows as (select distinct cluster, window_start, window_end from billed)
select u.* replace (
    u.begins and exists (
        from windows as w where w.cluster = u.cluster and w.window_start < u.start and w.window_end >= u.start
    ) as begins,
    u.ends and exists (
        from windows as w where w.cluster = u.cluster and w.window_start <= u."end" and w.window_end > u."end"
    ) as ends
)
from unserved as u
