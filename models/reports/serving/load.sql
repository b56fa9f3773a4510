-- One row per workload with an engine's metrics: how full it was. A rate proves nothing for other GPUs or another
-- model, so tokens count only on the days with the latest setup alone. `load_share` is the larger of the input's and
-- the output's, so that neither asks more than the best quarter of an hour did.
with hardware as (
    select day, workload, list_sort(list(distinct gpu_model)) as gpu_models
    from ledger_daily
    where in_period(day) and gpu_hours > 0 and gpu_model is not null and workload in (select workload from serving_load)
    group by all
),
days as (
    select *, len(setups) = 1 and coalesce(len(gpu_models), 1) = 1 as is_uniform, hash(setups, gpu_models) as setup
    from serving_load
    left join hardware using (day, workload)
    where in_period(day) and picked('clusters', cluster)
),
levels as (
    select workload, sum(running_seconds) / sum(gauge_seconds) as mean_concurrency,
        sum(kv_used_seconds) / sum(kv_seen_seconds) as kv_cache_use, sum(pod_seconds) as pod_seconds,
        arg_max(setup, day) filter (is_uniform) as setup, max(peak_input) as peak_input, max(peak_output) as peak_output,
        count(*) as days, max(step_seconds) as step_seconds, coalesce(sum(counted_seconds) / sum(pod_seconds), 0) as counted_share,
        arg_max(is_simple and is_uniform, day) as is_simple
    from days
    group by workload
),
proven as (
    select workload, sum(input_tokens) / sum(counted_seconds) as input, sum(output_tokens) / sum(counted_seconds) as output,
        max({output: best_output, input: best_input, day: day}) filter (best_output + best_input > 0) as best
    from days
    semi join levels using (workload, setup)
    group by workload
)
select levels.* exclude (setup), best.input as best_input, best.output as best_output, best.day as best_day,
    if(best is null, null, least(greatest(input / nullif(best.input, 0), output / nullif(best.output, 0)), 1)) as load_share
from levels
left join proven using (workload)
