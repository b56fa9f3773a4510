-- One row a day and workload whose pods ran on from window to window, yet were billed the same minutes short of each.
-- `missing_cost` is those minutes at the pods' own rates.
-- publish: by month, visible by workload
with nearly_whole as materialized (
    select day, cluster, workload, pod, role, window_start, cost, micros(life_start, life_end) / 1e6 as lived,
        round(micros(window_start, window_end) / 1e6 - lived)::bigint as short_seconds
    from pod_windows
    where short_seconds <= 600 and lived > short_seconds
),
-- A volume can stretch its pod's life to the whole window, so most pods decide, and not all.
windows as (
    select day, cluster, window_start, quantile_disc(short_seconds, 0.5) as short_seconds
    from nearly_whole
    where role <> 'idle'
    group by all
),
short as (
    from nearly_whole semi join windows using (day, cluster, window_start, short_seconds) where short_seconds >= 15
),
steady as (
    select day, cluster, short_seconds
    from short
    where role <> 'idle'
    group by day, cluster, short_seconds, workload, pod
    having count(distinct window_start) > 1
)
select day, cluster, workload, max(short_seconds) as short_seconds,
    money(sum(money(cost * (short_seconds / lived)))) as missing_cost
from short
semi join steady using (day, cluster, short_seconds)
group by all
