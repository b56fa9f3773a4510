-- One row a request and window that it was in flight in, clipped to the window.
-- `is_certain`: it was this workload's. `is_sole`: it has no row for another workload as well.
-- reused by: spark
-- needs: target_windows
select w.workload_window, w.pod_window, w.found_pod, w.is_certain, w.is_sole, w.is_repeat, w.names_pod,
    greatest(r.start, w.window_start) as start, least(r."end", w.window_end) as "end",
    r.start as started_at, r."end" as ended_at,
    r.team, r.service, r.task_id, r.call, r.customer, r.session_id, r.gpus, r.sent_by is not null as is_from_team,
    r.is_sampled, r.input_tokens, r.cached_input_tokens, r.output_tokens, r.queue_ms, r.ttft_ms, r.status
from (select *, unnest(generate_series(hour_of(start), hour_of("end"))) as hour from requests) as r
join target_windows as w on w.target = r.target and w.hour = r.hour
where r.start < w.window_end and (r."end" > w.window_start or r.start >= w.window_start)
    and r.hour = hour_of(greatest(r.start, w.window_start))
