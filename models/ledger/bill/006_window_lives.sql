-- One row per life and billed window, where Prometheus gave the lives of all its hours. `pod` is empty for a node.
-- needs: raw.lives
with stored as not materialized (
    select rowid as position, * exclude (labels) from raw.lives where window_start < $end and window_end > $start
),
-- A Prometheus that names no cluster is taken for the one whose bill has the most of its nodes and pods.
unnamed as (
    select load_id, b.cluster
    from (select distinct load_id, hash(namespace, coalesce(pod, node)) as name from stored where cluster is null) as l
    join (
        select distinct cluster, unnest([hash(namespace, pod), hash(null::varchar, node)]) as name
        from (select distinct cluster, namespace, pod, node from listed_rows)
    ) as b using (name)
    group by load_id, b.cluster
    qualify count(*) over (partition by load_id order by count(*) desc) = 1
),
hours as materialized (
    select s.load_id, s.cluster as given, coalesce(s.cluster, u.cluster) as cluster, s.window_start, s.window_end
    from (select distinct load_id, cluster, window_start, window_end from stored) as s
    left join unnamed as u using (load_id)
    qualify row_number() over (partition by name_key(coalesce(s.cluster, u.cluster)), s.window_start order by s.load_id desc) = 1
),
covered as (
    select w.cluster, w.window_start, w.window_end, h.load_id, h.given, h.window_start as hour
    from window_checks as w
    join hours as h on name_key(h.cluster) = name_key(w.cluster) and h.window_start < w.window_end and h.window_end > w.window_start
    where w.is_by_pod and not w.is_gap
    qualify sum(micros(greatest(h.window_start, w.window_start), least(h.window_end, w.window_end)))
        over (partition by w.cluster, w.window_start, w.window_end) = micros(w.window_start, w.window_end)
),
clipped as (
    select c.cluster, c.window_start, c.window_end, s.* exclude (load_id, cluster, window_start, window_end, start, "end"),
        least(greatest(s.start, c.window_start), c.window_end) as since,
        greatest(least(s."end", c.window_end), since) as until,
        coalesce(s.uid, case when s.pod is not null then count(s.scheduled_at) over in_order end::varchar) as life
    from covered as c
    join stored as s on s.load_id = c.load_id and s.window_start = c.hour and s.cluster is not distinct from c.given
    window in_order as (partition by c.cluster, c.window_start, s.namespace, s.pod, s.node order by s.start)
)
select cluster, window_start, window_end, node, namespace, pod, uid, max(position) as position,
    coalesce(min(since) filter (where since < until), window_start) as start,
    coalesce(max(until) filter (where since < until), window_start) as "end",
    sum(micros(since, until)) / 3600e6 as hours, max(gpus) as gpus,
    min(scheduled_at) as scheduled_at, min(ran_at) as ran_at, min(ready_at) as ready_at, max(ended_at) as ended_at
from clipped
group by cluster, window_start, window_end, node, namespace, pod, uid, life
