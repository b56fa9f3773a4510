-- One row per request and changed window that it was in flight in, clipped to the window.
-- `is_certain`: it was this workload's. `is_sole`: it has no row for another workload as well.
-- It `counts` where it starts, and only if it can have gone to no other workload.
-- reused by: spark
-- needs: changed_targets
select w.workload_window, w.pod_window, w.found_pod, w.is_certain, w.is_sole, w.is_repeat, w.names_pod,
    greatest(r.start, w.window_start) as start, least(r."end", w.window_end) as "end",
    r.start as started_at, r."end" as ended_at,
    r.team, r.service, r.task_id, r.call, r.customer, r.session_id, r.gpus, r.sent_by is not null as is_from_team,
    r.is_sampled, r.input_tokens, r.cached_input_tokens, r.output_tokens, r.queue_ms, r.ttft_ms,
    is_failure(r.status) as has_failed,
    w.is_certain and w.is_sole and not w.is_repeat and r.start >= w.window_start as counts
from (
    select *, unnest(generate_series(hour_of(start), hour_of("end"))) as hour
    from requests
    where "end" >= (select min(window_start) from changed_targets)
) as r
join changed_targets as w on w.target = r.target and w.hour = r.hour
where r.start < w.window_end and (r."end" > w.window_start or r.start >= w.window_start)
    and r.hour = hour_of(greatest(r.start, w.window_start))
