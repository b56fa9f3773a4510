-- One row a window of a cluster in which anything was restated: its idle GPU cost as listed, once cards are shared,
-- and at the company's rates.
with pods as (
    select frame, bool_or(is_shared) as is_shared, bool_or(is_rated) as is_rated,
        sum(listed_cost) as listed, sum(shared_cost) as shared, sum(rated_cost) as rated,
        sum(shared_cost) filter (where is_within_assets) as shared_within,
        sum(rated_cost) filter (where is_within_assets) as rated_within
    from priced_pods
    group by frame
),
listed_nodes as (
    select frame, bool_or(hourly is not null) as is_rated, count(rated_cost) = count(*) as is_priced,
        money(sum(gpu_cost)) as listed, money(sum(rated_cost)) as rated
    from cards
    where is_listed
    group by frame
),
restated as (
    select frame, p.is_shared, coalesce(p.is_rated or n.is_rated, false) as is_rated, p as pods, n as nodes
    from pods as p
    full join listed_nodes as n using (frame)
    where p.is_shared or p.is_rated or n.is_rated
),
windows as (
    select f.frame, f.day, f.cluster, f.window_start, f.window_end, f.length, max(w.load_id) as load_id,
        coalesce(sum(w.gpu_cost) filter (where w.role = 'idle'), 0) as listed_cost
    from frames as f
    semi join restated using (frame)
    join listed_windows as w using (cluster, window_start, window_end)
    where f.is_billed
    group by all
),
weighed as (
    select *, sum(length) over (partition by frame order by window_start, window_end) as running,
        sum(length) over (partition by frame) as total,
        not coalesce(nodes.is_priced, false) as is_scaled
    from windows
    join restated using (frame)
)
select day, cluster, window_start, window_end, load_id, listed_cost, is_scaled,
    money(case
        when not coalesce(is_shared, false) then listed_cost
        when not is_scaled and nodes.listed is not null
            then part(money(nodes.listed - coalesce(pods.shared_within, 0)), running, length, total)
        -- Negative idle is what OpenCost billed the pods beyond their nodes, so it goes as that does.
        when listed_cost < 0 then listed_cost + (pods.listed - pods.shared) * length / total
        else listed_cost * coalesce(pods.shared / nullif(pods.listed, 0), 1)
    end) as shared_cost,
    money(case
        when not is_rated then shared_cost
        when not is_scaled then part(money(nodes.rated - coalesce(pods.rated_within, 0)), running, length, total)
        else shared_cost * coalesce(pods.rated / nullif(pods.shared, 0), 1)
    end) as rated_cost
from weighed
