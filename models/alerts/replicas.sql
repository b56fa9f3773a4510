-- One row per day: how many pods a workload ran, on average over the time in which it ran any.
select day, sum(seconds) * 1e6 / micros(min(first_seen), max(last_seen)) as pods,
    sum(gpu_hours)::double * 3600 / sum(seconds) as gpus_each
from pods
where in_period(day) and list_contains($days, day) and workload = $workload and seconds > 0
group by day
