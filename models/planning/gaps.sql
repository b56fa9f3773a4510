-- One row per workload and length of gap between a pod's busy stretches, over hours and days. A gap that
-- was not wholly watched has no length. `paid_*` is what the bill really had for them.
-- Lengths are rounded up to the next of $steps, which keeps the rows few. The workloads in $by_metrics are read from
-- their metrics, and the others from request records.
with spans as (
    select *,
        coalesce(from_metrics, false) = list_contains($by_metrics, workload) as is_chosen,
        sum((not (is_watched and is_chosen))::integer) over so_far as blind_spans,
        sum(micros(start, "end")) over so_far - micros(start, "end") as billed_before
    from pod_spans
    where in_period(day) and list_contains($workloads, workload)
    window so_far as (partition by workload, pod order by start rows unbounded preceding)
),
between_spans as (
    select workload, gpus, hourly_cost, from_metrics, lag(last_busy) over w as gap_start, first_busy as gap_end,
        coalesce(greatest(margin_seconds, lag(margin_seconds) over w), 0) as margin_seconds,
        blind_spans = lag(blind_spans) over w as is_watched,
        billed_before + micros(start, first_busy) - lag(billed_before + micros(start, last_busy)) over w as billed
    from spans
    where first_busy is not null and is_chosen
    window w as (partition by workload, pod order by start)
),
covered as (select workload as key, start, "end" from coverage where list_contains($workloads, workload)),
long_gaps as (
    select g.*, micros(gap_start, gap_end) as length,
        g.is_watched and if(from_metrics, billed = length, c.key is not null) as is_known
    from between_spans as g
    left join joined_spans('covered') as c on c.key = g.workload and c.start <= gap_start and c."end" >= gap_end
    where gap_start < gap_end
),
every_gap as (
    select *, cost as paid_cost, gpu_hours as paid_gpu_hours, 0 as restarts
    from gap_lengths
    where in_period(day) and list_contains($workloads, workload)
        and coalesce(from_metrics, false) = list_contains($by_metrics, workload)
    union all by name
    select workload, case when is_known then length / 1e6 + margin_seconds end as up_to_seconds, 1 as gaps, gpus, hourly_cost,
        length / 3600e6 * gpus as gpu_hours, length / 3600e6 * hourly_cost as cost,
        billed / 3600e6 * gpus as paid_gpu_hours, billed / 3600e6 * hourly_cost as paid_cost,
        (billed < length)::integer as restarts
    from long_gaps
)
select workload, coalesce(list_min(list_filter($steps::double[], lambda step: step >= up_to_seconds)), up_to_seconds) as longest,
    sum(gaps)::bigint as gaps, sum(restarts)::bigint as restarts,
    sum(columns(['gpus', 'hourly_cost', 'gpu_hours', 'cost', 'paid_gpu_hours', 'paid_cost']))
from every_gap
group by workload, longest
order by workload, longest
