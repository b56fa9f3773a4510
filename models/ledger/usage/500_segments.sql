-- One row per stretch of a watched pod's life in which no hold begins or ends.
-- `capacity` is in millionths of a GPU; a pod without GPUs is shared as if it had one.
with cuts as (
    select pod_window, unnest([life_start, life_end]) as cut
    from evidence
    where life_start is not null
        and (evidence in ('requests', 'metrics') or pod_window in (select pod_window from hold_windows))
    union
    select pod_window, unnest([start, "end"]) from hold_windows
),
stretches as (
    select pod_window, cut as start, lead(cut) over (partition by pod_window order by cut) as "end" from cuts
)
select hash(pod_window, s.start) as segment, s.*, e.workload_window, e.evidence, e.gpus > 0 as has_gpus,
    case when e.gpus > 0 then greatest(round(e.gpus * 1e6)::bigint, 1) else 1000000 end as capacity
from stretches as s
join evidence as e using (pod_window)
where s."end" is not null
