-- One row per day and GPU workload that has an activity figure, whichever evidence its lines rest on.
-- `is_trusted` is false on a day when no GPU of the cluster read above zero. `is_from_exporter`: every reading was
-- scraped, and none is OpenCost's. `mean` is that of its busiest pod, and `peak` that of its busiest window.
-- publish: by month, visible by workload
with windows as (
    select e.day, e.cluster, e.workload, e.pod, e.gpu_hours, e.activity_seen, e.activity is not null as is_trusted,
        coalesce(t.gpu_seen > 0, false) as is_scraped, coalesce(e.activity, if(is_scraped, 0, null)) as reading
    from own_evidence as e
    left join pod_telemetry as t using (pod_window)
    where e.role = 'pod' and e.gpu_hours > 0 and reading is not null
),
pod_days as (
    select day, cluster, workload, sum(money(w.gpu_hours * activity_seen)) as gpu_hours,
        sum(money(w.gpu_hours * reading)) / sum(w.gpu_hours) as mean, max(reading) as peak,
        bool_and(is_trusted) as is_trusted, bool_and(is_scraped) as is_from_exporter
    from windows as w
    group by day, cluster, workload, pod
)
select day, cluster, workload, money(sum(gpu_hours)) as gpu_hours, max(mean) as mean, max(peak) as peak,
    bool_and(is_trusted) as is_trusted, bool_and(is_from_exporter) as is_from_exporter
from pod_days
group by all
