-- One row per serving workload and day, with its peak in requests a second. Where request records are missing
-- or sampled, `is_by_minute` is false: only a window's mean is known, and queues come from the engine's gauge.
with windows as (
    select day, workload, sum(requests)::bigint as requests,
        max(requests * 1e6 / micros(window_start, window_end)) as window_peak,
        sum(input_tokens) as input_tokens, sum(output_tokens) as output_tokens,
        count(mean_queue_depth) as gauged,
        count(*) filter (where mean_queue_depth < 1 and peak_queue_depth > 0) as brief_queues,
        count(*) filter (where mean_queue_depth >= 1) as persistent_queues
    from serving_windows
    where in_period(day) and list_contains($workloads, workload)
    group by all
)
select w.day, w.workload, w.requests, w.input_tokens::bigint as input_tokens, w.output_tokens::bigint as output_tokens,
    greatest(a.busiest_minute / 60, w.window_peak) as peak_rate,
    coalesce(a.requests, 0) >= 0.9 * w.requests and a.is_swept is null as is_by_minute,
    case when a.timed_requests > 0 then coalesce(a.brief_queues, 0) when w.gauged > 0 then w.brief_queues end
        as brief_queues,
    case when a.timed_requests > 0 then coalesce(a.persistent_queues, 0) when w.gauged > 0 then w.persistent_queues end
        as persistent_queues
from windows as w
left join (from arrival_days where in_period(day)) as a using (day, workload)
where w.requests is not null
order by w.workload, w.day
