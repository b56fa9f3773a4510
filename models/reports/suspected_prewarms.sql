-- One row per pod's life that began and ended without serving, was watched for all but 15 minutes of loading,
-- and had no declared pre-warm. It belongs to the day on which it began.
with pieces as (
    select *, sum((begins or coalesce(start > previous_end + interval 2 minute, true))::integer)
        over (partition by workload, pod order by start) as life
    from (select *, lag("end") over (partition by workload, pod order by start) as previous_end from unserved_lives)
),
lives as (
    select min(day) as day, cluster, workload, pod, arg_min(team, start) as team, arg_min(service, start) as service,
        min(start) as start, max("end") as "end", micros(min(start), max("end")) / 1e6 as seconds,
        sum(gpu_hours) as gpu_hours, sum(cost) as cost
    from pieces
    group by cluster, workload, pod, life
    having bool_or(begins) and bool_or(ends) and sum(seen_seconds) > 0 and seconds - sum(seen_seconds) <= 900
)
from lives where in_view(day, cluster, team, service) order by cost desc, start, pod
