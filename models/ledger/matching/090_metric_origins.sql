-- One row per day being built, and pod and metric as the samples name them. `fits` counts the billed pods
-- of that name. Each day reads its own 10 minutes on either side, so batching changes nothing.
-- needs: raw.metrics
with seen as (
    select cluster, namespace, pod, name, make_timestamp(epoch_us(time) // 300000000 * 300000000) as slot, count(*) as samples
    from raw.metrics
    where time between $start and $end
    group by all
),
origins as materialized (
    select d.day, d.day_start, d.day_end, s.cluster, s.namespace, s.pod, s.name,
        coalesce(sum(s.samples) filter (where s.slot >= d.day_start and s.slot < d.day_end), 0)::bigint as samples
    from seen as s
    join days as d on s.slot between d.day_start - interval 10 minute and d.day_end + interval 10 minute
    where d.day between $first_day and $last_day
    group by all
),
found as (
    select o.day, hash(o.cluster, o.namespace, o.pod) as named,
        count(distinct p.cluster || '/' || p.namespace) as fits,
        min(hash(p.day, p.cluster, p.namespace, p.pod)) as pod_day
    from (select distinct day, cluster, namespace, pod from origins) as o
    join published_pods as p on p.day = o.day and p.pod = o.pod
        and coalesce(o.cluster, p.cluster) = p.cluster and coalesce(o.namespace, p.namespace) = p.namespace
    group by all
)
select o.*, hash(o.cluster, o.namespace, o.pod, o.name) as origin, n.signal, n.rank,
    coalesce(f.fits, 0) as fits, case when f.fits = 1 then f.pod_day end as pod_day
from origins as o
left join found as f on f.day = o.day and f.named = hash(o.cluster, o.namespace, o.pod)
left join metric_names as n using (name)
