-- One row per range of time that a refill leaves alone: what the source has stored, even if someone undid it since,
-- and for OpenCost, what files or another source have billed for its clusters.
with own as (
    from loads
    where source = $source and is_pull and covers_to is not null and undone_by is distinct from $build_failed
),
clusters as (
    select cluster from (select cluster, unnest(load_ids) as id from bill_windows) semi join own using (id)
)
select covers_from as start, covers_to as "end", true as is_own from own
union
select window_start, window_end, false
from bill_windows
where split_part($source, ':', 1) = 'opencost' and not is_api(cluster)
    and (cluster in (from clusters) or not exists (from clusters))
