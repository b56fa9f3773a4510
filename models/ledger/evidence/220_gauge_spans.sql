-- One row per pod window and period of it that the running-requests gauge covers.
-- A sample stands for the time since the one before, unless that was over 5 minutes ago.
-- needs: samples
with edges as (
    select s.pod_day, l.life_start as start, s.time as "end"
    from (from gauge_samples where before is null or micros(before, time) > 600e6) as s
    join pod_lives as l on l.pod_day = s.pod_day and l.begins and micros(l.life_start, s.time) between 1 and 300e6
    where s.before is null or s.before < l.life_start - interval 10 minute
    union all
    select s.pod_day, s.time, l.life_end
    from (from gauge_samples where after is null or micros(time, after) > 600e6) as s
    join pod_lives as l on l.pod_day = s.pod_day and l.ends and micros(s.time, l.life_end) between 1 and 300e6
    where s.after is null or s.after > l.life_end + interval 10 minute
)
select w.pod_window, greatest(s.before, w.window_start) as start, least(s.time, w.window_end) as "end",
    coalesce(t.busy, s.busy) as busy, true as is_sampled, s.is_bound, s.is_asleep, coalesce(t.unknown, 0) as unknown,
    coalesce(t.unproven, 0) as unproven, coalesce(t.stuck, 0) as stuck, coalesce(t.is_hung, false) as is_hung
from gauge_samples as s
left join trusted_samples as t on t.pod_day = s.pod_day and t.time = s.time
join pod_hours as w on w.pod_day = s.pod_day and w.hour = hour_of(s.time)
where micros(s.before, s.time) <= 300e6 and s.before < w.window_end and s.time > w.window_start
union all
-- Up to 5 minutes between a life's beginning and its first sample, or its last sample and its end, are no gap.
select w.pod_window, greatest(e.start, w.window_start), least(e."end", w.window_end), 0, false, false, false, 0, 0, 0, false
from edges as e
join pod_hours as w on w.pod_day = e.pod_day and w.hour = hour_of(e."end")
where e.start < w.window_end and e."end" > w.window_start
