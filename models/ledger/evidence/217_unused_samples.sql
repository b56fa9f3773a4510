-- One row per pod day and time at which an engine that has no gauge until its first request gave only zeros.
-- needs: samples
with scrapes as (
    select s.pod_day, s.time, bool_or(s.signal = 'running' or s.value <> 0) as is_used
    from samples as s
    join metric_names as n using (rank)
    join profile_rules as p using (profile)
    where p.unused_target is not null
    group by all
)
select pod_day, time, 0 as busy
from scrapes
qualify not bool_or(is_used) over (partition by pod_day order by time)
