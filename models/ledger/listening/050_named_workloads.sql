-- One row per day, load of requests and workload that it names. A hosted API counts as one, under its cluster's name.
-- A load of pushes has a row for each stretch of whole hours in which it names the workload.
-- `is_sampled`: the load holds spans, and some of the workload's traces that day show sampling.
-- publish: by month, visible to admins
-- needs: raw.request_targets
with named as (
    select day, load_id, w.workload, start, "end",
        t.is_sampled is not null and bool_or(t.is_sampled) over (partition by day, w.workload) as is_sampled
    from load_targets as t
    join target_workloads as w using (day, target)
    where w.is_certain
    union all
    select t.day, t.load_id, a.cluster, t.start, t."end", false
    from hosted_targets as t
    join api_clusters as a on a.day = t.day and a.model = t.model and a.provider is not distinct from t.provider
)
select distinct day, load_id, workload, is_sampled,
    if(starts_with(source, 'push:'), date_trunc('hour', start), null) as pushed_from,
    if(starts_with(source, 'push:'), date_trunc('hour', "end" + interval '00:59:59.999999'), null) as pushed_to
from named
join raw.loads on id = load_id
