-- One row per day and stretch of a GPU or serving pod's life, with the first sign that it had a request.
-- `begins` and `ends`: the life does so here, while its cluster was being billed.
-- `counted_until` is its counters' last sample. They start at zero, so that sample also speaks for any gap before it.
-- `is_troubled`: it restarted or was evicted. `is_scheduled`: it was created as its controller's schedule came on.
-- publish: by month, visible to admins
-- needs: raw.metrics, serving_pods
with bill as not materialized (from published_pod_windows where day between $first_read_day and $last_read_day),
pods as (
    from evidence
    where not is_helper
        and (has_gpu and exists (from raw.metrics) or (day, workload) in (select (day, workload) from serving_pods))
),
worked as (
    select pod_window, min(start) as first_work
    from (
        select pod_window, start from gauge_spans where busy > 0 or unknown > 0
        union all
        select pod_window, first_work from pod_requests
        union all
        select pod_window, life_start
        from billed semi join (from stored_sweeps where part = 'share') using (workload_window, pod)
    )
    group by all
),
lives as materialized (
    select e.day, e.cluster, e.namespace, e.workload, e.pod, l.pod_day, l.life, max(e.replica) as replica, max(e.duty) as duty,
        min(l.life_start) as start, max(l.life_end) as "end", bool_or(l.begins) as begins, bool_or(l.ends) as ends,
        coalesce(sum(p.seen_micros), 0) / 1e6 as seen_seconds, min(w.first_work) as first_work,
        bool_or(pod_window in (select pod_window from hold_windows where kind = 'prewarm')) as is_declared
    from (select *, sum(begins::integer) over (partition by pod_day order by life_start) as life from pod_lives) as l
    join pods as e using (pod_window)
    left join serving_pods as p using (pod_window)
    left join worked as w using (pod_window)
    group by all
),
-- OpenCost samples every five minutes, so a pod can outlive its bill by that much.
sampled as (
    select l.pod_day, l.life,
        min(time) filter (where is_counter and time >= l.start and value > 0) as first_counted,
        max(time) filter (where is_counter and time >= l.start) as counted_until,
        make_timestamp(round(1e6 * arg_max(value, (signal = 'created_at', value)) filter (
            where signal in ('created_at', 'scheduled_at') and value between epoch(l.start) - 7200 and epoch(l.start) + 60
        ))::bigint) as created_at,
        bool_or(value > 0) filter (where signal = 'ready' and time >= l.start) as was_ready,
        bool_or(value > 0) filter (where signal = 'disruptions' and time >= l.start) as is_troubled
    from lives as l
    join (
        select *, signal in ('finished', 'input_tokens', 'output_tokens', 'busy_seconds', 'busy_microseconds') as is_counter
        from samples
        where is_counter or signal in ('created_at', 'scheduled_at', 'ready', 'disruptions')
    ) as s on s.pod_day = l.pod_day and s.time <= l."end" + interval 5 minute
    group by all
),
controllers as (
    select day, workload, pod, max(split_part(controller_workload, '/', -1)) as controller
    from bill semi join lives using (day, workload, pod)
    group by all
),
activations as (
    select cluster, namespace, pod as controller, time
    from raw.metrics
    where time between $start - interval 2 hour and $end
        and name in (select name from metric_names where signal = 'schedule_active')
        and (name, series) not in (select (name, series) from labelled_series where is_unwanted)
    qualify value > 0 and lag(value) over (partition by cluster, namespace, pod, series order by time) = 0
),
-- When all of a cluster's workloads stop at once, it was the scraping that stopped.
watched as (
    select cluster, min(workload) filter (where role <> 'idle') <> max(workload) filter (where role <> 'idle') as has_several,
        if(has_several, min(life_start) filter (where role <> 'idle'), window_start) as start,
        if(has_several, max(life_end) filter (where role <> 'idle'), window_end) as "end"
    from bill
    group by cluster, window_start, window_end
)
select l.* exclude (pod_day, life) replace (
        l.begins and exists (from watched as w where w.cluster = l.cluster and w.start < l.start and w."end" >= l.start) as begins,
        l.ends and exists (from watched as w where w.cluster = l.cluster and w.start <= l."end" and w."end" > l."end") as ends,
        least(l.first_work, s.first_counted) as first_work
    ),
    c.controller, s.counted_until, s.created_at, s.was_ready, coalesce(s.is_troubled, false) as is_troubled,
    l.begins and exists (
        from activations as a
        where a.controller = c.controller and coalesce(a.namespace = l.namespace, true) and coalesce(a.cluster = l.cluster, true)
            -- The time may be that of its start, after a wait for a node and its image.
            and micros(a.time, coalesce(s.created_at, l.start)) between -300e6 and 1200e6
    ) as is_scheduled
from lives as l
left join sampled as s on s.pod_day = l.pod_day and s.life = l.life
left join controllers as c on c.day = l.day and c.workload = l.workload and c.pod = l.pod
