-- One row per pod day and time at which the gauge is not trusted, with the shares of the pod that it stands for:
-- `busy`, of which `unproven` rests only on a bound, `unknown`, and `stuck`, which the gauge wrongly called busy.
-- needs: stalled_samples, bounded_samples
with readings as (
    select s.*, t.time is not null as is_stalled, t.is_hung, t.is_stuck, t.is_gpu_idle, g.activity,
        (epoch_us(s.time) - 1) // 300000000 as five_minutes, s.busy * micros(s.before, s.time) as busy_micros
    from gauge_samples as s
    left join stalled_samples as t using (pod_day, time)
    left join gpu_slots as g on g.pod_day = s.pod_day and g.slot = (epoch_us(s.time) - 1) // 300000000
    where micros(s.before, s.time) <= 300e6 and (s.is_bound or s.pod_day in (select pod_day from stalled_samples))
),
slots as (
    select *, activity * sum(micros(before, time)) over slot as active_micros,
        sum(busy_micros) over slot as claimed_micros,
        coalesce(sum(busy_micros) filter (where not is_stalled) over slot, 0) as moving_micros,
        -- A gauge that clears late reads busy for far longer than the GPU worked.
        coalesce(moving_micros < claimed_micros and active_micros < 0.2 * claimed_micros, false) as lags
    from readings
    window slot as (partition by pod_day, five_minutes)
),
judged as (
    select *, coalesce(is_hung or (is_stuck and not is_gpu_idle), false) as is_unknown,
        case
            when is_unknown or is_gpu_idle or (lags and is_stalled) then 0
            when lags and active_micros < 0.5 * moving_micros then busy * active_micros / moving_micros
            else busy
        end as trusted
    from slots
)
select pod_day, time, trusted as busy, is_unknown::integer as unknown, coalesce(is_hung, false) as is_hung,
    if(is_hung, 0, busy - trusted) as stuck,
    if(is_bound and busy > 0, 1 - least(coalesce(active_micros / claimed_micros, 0), 1), 0) as unproven
from judged
where trusted <> busy or is_unknown or unproven > 0
