-- One row per cluster window, with what it holds.
-- `late_start`: its nodes all begin one step late, as they do in older OpenCosts on Prometheus 3.
-- `is_gap`: OpenCost was down, and made the window from kube-state-metrics alone. It has no prices, owners or nodes.
with windows as (
    select cluster, window_start, window_end, max(load_id) as load_id,
        count(*) filter (where namespace = '__idle__') > 0 as has_idle,
        min(start) filter (where namespace = '__idle__') as idle_start,
        count(pod) > 0 and bool_and(pod is not null or namespace in ('__idle__', '__unmounted__')) as is_by_pod,
        count(node) > 0 and count(controller) = 0 and count(*) filter (where labels <> '{}') = 0 as is_unlabelled
    from listed_rows
    group by all
),
with_nodes as materialized (
    select w.*, n.cluster is not null as has_nodes, least(w.idle_start, n.start) as first_start
    from windows as w
    left join (select cluster, window_start, window_end, min(start) as start from listed_nodes group by all) as n
        using (cluster, window_start, window_end)
),
bare as materialized (
    from with_nodes as w
    anti join listed_nodes as n on n.cluster = w.cluster and n.window_start < w.window_end and n.window_end > w.window_start
    where w.is_by_pod and not w.has_idle
),
-- A file may have been saved without idle on purpose, so a window with owners is compared only with ones fetched alike.
-- Later loads count only on the same day, since they rebuild no other.
gaps as (
    select distinct b.cluster, b.window_start
    from bare as b
    join (
        select distinct cluster, load_id, window_start
        from raw.allocations
        where namespace = '__idle__' and cluster in (select cluster from bare)
    ) as other on other.cluster = b.cluster and other.window_start <> b.window_start
    join days as d on b.window_start >= d.day_start and b.window_start < d.day_end
    join raw.loads as own on own.id = b.load_id
    join raw.loads as its on its.id = other.load_id
    where (other.load_id <= b.load_id or other.window_start >= d.day_start and other.window_start < d.day_end)
        and (b.is_unlabelled or (own.id = its.id or own.is_pull and its.is_pull) and b.cluster in (select cluster from raw.assets))
)
select w.* exclude (idle_start, first_start, is_unlabelled), g.cluster is not null as is_gap,
    case when micros(w.window_start, w.first_start) between 1 and 600e6 then w.first_start end as late_start
from with_nodes as w
left join gaps as g using (cluster, window_start)
