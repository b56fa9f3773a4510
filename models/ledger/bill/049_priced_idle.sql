-- One row per window of a cluster in which anything was restated: its idle GPU cost as listed, once cards are shared,
-- and at the company's rates.
-- needs: restated_frames
with windows as (
    select f.frame, f.day, f.cluster, f.window_start, f.window_end, f.length, max(w.load_id) as load_id,
        coalesce(sum(w.gpu_cost) filter (where w.role = 'idle'), 0) as listed_cost
    from frames as f
    semi join restated_frames using (frame)
    join listed_windows as w using (cluster, window_start, window_end)
    where f.is_billed
    group by all
),
weighed as (
    select *, sum(length) over (partition by frame order by window_start, window_end) as running,
        sum(length) over (partition by frame) as total,
        not coalesce(nodes.is_priced, false) as is_scaled
    from windows
    join restated_frames using (frame)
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
