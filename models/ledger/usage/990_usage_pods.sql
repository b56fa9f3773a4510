-- One row per watched pod and window: its evidence, the `leads` that it follows, and the times that its cost is held
-- against. `workload_window` and `span` only group rows of one day's usage.
-- publish: by day, visible to admins
select e.day, pod_window, e.workload_window, e.cluster, e.namespace, e.pod, e.evidence, e.activity, e.may_be_spare,
    e.has_blind_gauge, t.gpu_activity, n.untimed, f.leads, (e.day, e.workload) in (select (day, workload) from routers) as is_router,
    s.pod_window is not null as is_serving, s.life_micros, s.busy_micros, s.seen_micros, s.is_counted, s.counted_share, s.is_bound,
    w.span, w.is_watched as is_recorded, w.life_start as span_start, w.life_end as span_end
from own_evidence as e
left join window_records as n using (workload_window)
left join pod_telemetry as t using (pod_window)
left join (select pod_window, list_sort(list(lead_window)) as leads from followers group by all) as f using (pod_window)
left join serving_pods as s using (pod_window)
left join watched_windows as w using (pod_window)
