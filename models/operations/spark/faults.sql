-- Runs on Spark. Counts of the records that cannot be swept.
select
    count(*) filter (where start is null or "end" is null or request_id is null) as blank,
    count(*) filter (where coalesce(pod, workload, model) is null) as nameless,
    count(*) filter (where "end" < start) as backwards,
    count(*) filter (where gpus <= 0) as no_gpus,
    count(*) filter (where handled_as not in ('health_check', 'cache_hit', 'rejected', 'untimed')) as unknown_handling,
    count(*) filter (where start < previous_end or start = previous_start) as repeated
from (
    select *,
        lag(start) over (partition by request_id order by start) as previous_start,
        lag("end") over (partition by request_id order by start) as previous_end
    from logs
) as ordered
