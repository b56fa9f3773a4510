-- One row per cluster: its billed hours in a month, and the first gap. A cluster with no bill in the month counts if
-- it had one in the month before, which began at `since`, or both earlier and later. A retired one ends early.
with windows as (
    select cluster as key, greatest(window_start, $start) as start, least(window_end, $end) as "end"
    from billed_windows
    where window_start < $end and window_end > $start
),
clusters as (
    select b.cluster as key,
        least($end, greatest(coalesce(min(r.retired_at), $end), max(window_end))) as until
    from billed_windows as b
    left join retired_clusters as r on r.cluster = name_key(b.cluster)
    group by b.cluster
    having min(window_start) < $end and max(window_end) > $since and until > $start
),
spans as (
    from windows
    union all select key, $start, $start from clusters
    union all select key, until, until from clusters
),
runs as (select *, lead(start) over (partition by key order by start) as next_start from joined_spans('spans'))
select key as cluster, sum(micros(start, "end")) / 3600e6 as hours_billed,
    micros($start, max("end")) / 3600e6 as hours_expected,
    min("end") filter (next_start is not null) as gap_start, min(next_start) as gap_end
from runs
group by key
order by key
