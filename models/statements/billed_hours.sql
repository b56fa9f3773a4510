-- One row a cluster: its billed hours in a month, and the first gap. A cluster with no bill in the month
-- counts if it had one in the month before, which began at `since`, or both earlier and later.
with clusters as (
    select cluster from billed_windows group by cluster having min(window_start) < $end and max(window_end) > $since
),
spans as (
    select cluster as key, greatest(window_start, $start) as start, least(window_end, $end) as "end"
    from billed_windows
    where window_start < $end and window_end > $start
    union all select cluster, $start, $start from clusters
    union all select cluster, $end, $end from clusters
),
runs as (select *, lead(start) over (partition by key order by start) as next_start from joined_spans('spans'))
select key as cluster, sum(micros(start, "end")) / 3600e6 as hours_billed,
    micros($start, $end) / 3600e6 as hours_expected,
    min("end") filter (next_start is not null) as gap_start, min(next_start) as gap_end
from runs
group by key
order by key
