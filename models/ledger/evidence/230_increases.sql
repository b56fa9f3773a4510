-- One row per pod window, counter and histogram bucket: its increase, and the period that was counted.
-- After a drop, the new value is the increase. A series' first value counts only if the engine had just started.
-- needs: samples
with steps as (
    select *, lag(time) over in_order as before, lag(value) over in_order as value_before
    from samples
    where signal in ('finished', 'input_tokens', 'reused_input_tokens', 'output_tokens', 'ttft_seconds', 'queue_seconds')
        and value between 0 and 1e18
    window in_order as (partition by pod_day, rank, series, le order by time)
),
starts as (
    select w.pod_window, min(s.value) as first_started
    from (select distinct pod_day, value from samples where signal in ('started_at', 'scheduled_at')) as s
    join (select distinct pod_window, pod_day, window_start, window_end from pod_hours) as w using (pod_day)
    where s.value between epoch(w.window_start) - 600 and epoch(w.window_end)
    group by all
),
placed as (
    select w.pod_window, s.*,
        coalesce(s.before >= w.window_start - interval 10 minute, false) as follows,
        case when follows then s.before when b.first_started <= epoch(s.time) then w.life_start end as since,
        case when follows and s.value >= s.value_before then s.value - s.value_before else s.value end as increase
    from steps as s
    join pod_hours as w on w.pod_day = s.pod_day and w.hour = hour_of(s.time)
    left join starts as b using (pod_window)
    where s.time > w.window_start and s.time <= w.window_end
)
select pod_window, signal, le, sum(round(increase)::bigint) as increase, min(since) as start, max(time) as "end"
from placed
where since is not null
group by pod_window, signal, le, rank, series = 0
-- Two names for one counter, or a file and a pull of it, are never added up.
qualify dense_rank() over (partition by pod_window, signal order by rank, series = 0) = 1
