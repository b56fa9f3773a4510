-- One row per day, model and workload whose engine gave that model's name on its metrics.
-- publish: by month, visible by workload
-- needs: raw.metrics
with seen as (
    select distinct time_bucket(interval 15 minute, time) as quarter, cluster, namespace, pod, model
    from raw.metrics
    where time >= $first_day_start and time < $last_day_end and model is not null
),
named as (
    select distinct d.day, s.cluster, s.namespace, s.pod, s.model
    from seen as s join days as d on s.quarter >= d.day_start and s.quarter < d.day_end
)
select distinct n.day, n.model, p.workload
from named as n
join published_pods as p on p.day = n.day and p.pod = n.pod
    and coalesce(n.cluster, p.cluster) = p.cluster and coalesce(n.namespace, p.namespace) = p.namespace
qualify count(*) over (partition by n.day, n.cluster, n.namespace, n.pod, n.model) = 1
