-- One row per GPU workload that did no work on any of the period's $days days, with no request or token counted:
-- either it only stood by, or it has no serving telemetry and its GPUs read zero.
-- `is_unproven`: it read zero, but so did its whole cluster, and nothing shows that the exporter works.
with lines as (
    select workload, cluster, sum(cost) as cost, sum(gpu_hours) as gpu_hours, count(distinct day) as days,
        bool_and(state in ('standby', 'asleep', 'cold_start')) as stood_by,
        bool_and(state in ('active', 'inactive', 'unmeasured') and evidence in ('gpu', 'none')) as is_unserved
    from ledger_daily
    where in_period(day) and workload is not null
    group by all
),
readings as (
    select workload, sum(gpu_hours) as read_gpu_hours, max(mean) as mean, max(peak) as peak,
        bool_and(is_trusted) as is_trusted
    from gpu_readings
    where in_period(day)
    group by all
),
used as (
    select day, workload from serving_daily
    where in_period(day) and (requests > 0 or input_tokens > 0 or output_tokens > 0)
),
-- An exporter is believed if it has ever seen activity in the cluster, and has not read zero beside real traffic.
proven as (
    select cluster from gpu_readings where is_from_exporter and peak > 0
    except
    select cluster from gpu_readings semi join used using (day, workload) where not is_trusted
)
select workload, cost, gpu_hours / ($days * 24) as gpus, stood_by,
    not stood_by and not is_trusted and cluster not in (from proven) as is_unproven
from lines
left join readings using (workload)
where days = $days and gpu_hours > 0 and workload not in (select workload from used) and if(
    stood_by,
    coalesce(mean <= 0.05 and peak <= 0.2, true),
    is_unserved and read_gpu_hours >= 0.95 * gpu_hours and peak <= 0.01
)
order by cost desc, workload
