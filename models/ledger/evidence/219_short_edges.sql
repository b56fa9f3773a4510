-- One row a stretch of up to 5 minutes before a life's first sample of the gauge, or after its last.
-- view
with firsts as (from gauge_samples where before is null or micros(before, time) > 600e6),
lasts as (from gauge_samples where after is null or micros(time, after) > 600e6)
select s.pod_day, l.life_start as start, s.time as "end"
from firsts as s
join pod_lives as l on l.pod_day = s.pod_day and l.begins and micros(l.life_start, s.time) between 1 and 300e6
where s.before is null or s.before < l.life_start - interval 10 minute
union all
select s.pod_day, s.time, l.life_end
from lasts as s
join pod_lives as l on l.pod_day = s.pod_day and l.ends and micros(s.time, l.life_end) between 1 and 300e6
where s.after is null or s.after > l.life_end + interval 10 minute
