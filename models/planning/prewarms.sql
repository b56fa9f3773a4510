-- One row per requesting team and workload, over the pre-warms with a verdict that start in the period.
-- Inferred scale-ups are left out, since only the wrong ones are seen.
-- A hit spares its user one load, but never more than the time for which the pod had been warming.
with loads as (
    select workload,
        coalesce(median(micros(start, "end")) filter (where in_period(day)), median(micros(start, "end"))) / 1e6 as seconds
    from hold_days
    where kind = 'load' and starts_here and "end" > start
    group by workload
),
guesses as (
    select team, workload, verdict, micros(start, "end") / 1e6 as seconds,
        sum(cost) as cost, sum(estimated_unbilled_cost) as unbilled, count(*) > count(estimated_unbilled_cost) as is_unpriced
    from prewarms
    where verdict <> 'open' and inferred_from is distinct from 'scale-up'
        and day >= coalesce(getvariable('first_day')::date, date '0001-01-01')
    group by hold_id, pod, team, workload, verdict, start, "end"
    having bool_or(starts_here and in_view(day, cluster, team, service))
),
timed as (select g.*, coalesce($load_seconds::double, l.seconds) as load_seconds from guesses as g left join loads as l using (workload))
select team, workload,
    count(*) filter (where verdict = 'hit') as hits,
    count(*) filter (where verdict = 'miss') as misses,
    coalesce(sum(cost) filter (where verdict = 'hit'), 0) as hit_cost,
    coalesce(sum(cost) filter (where verdict = 'miss'), 0) as miss_cost,
    coalesce(sum(unbilled) filter (where verdict = 'hit'), 0) as hit_unbilled,
    coalesce(sum(unbilled) filter (where verdict = 'miss'), 0) as miss_unbilled,
    count(*) filter (where is_unpriced) as unpriced,
    any_value(load_seconds) as load_seconds,
    coalesce(sum(least(load_seconds, seconds)) filter (where verdict = 'hit'), 0) as wait_avoided_s
from timed
group by team, workload
order by team, workload
