-- One row a day, load of requests and workload that it names. A hosted API counts as one, under its cluster's name.
-- A load of pushes has a row for each stretch of whole hours in which it names the workload.
-- publish: by month, visible to admins
with named as (
    select day, load_id, w.workload, start, "end"
    from load_targets
    join target_workloads as w using (day, target)
    where w.is_certain
    union all
    select d.day, t.load_id, api_cluster(t.provider), t.start, t."end"
    from raw.request_targets as t
    join days as d on t.start < d.day_end and t."end" >= d.day_start
    where t.start <= $end and t."end" >= $start
        and (t.provider is not null
            or (t.pod is null and t.model in (select model from routed_models where pattern = 'external')))
)
select distinct day, load_id, workload,
    if(starts_with(source, 'push:'), date_trunc('hour', start), null) as pushed_from,
    if(starts_with(source, 'push:'), date_trunc('hour', "end" + interval '00:59:59.999999'), null) as pushed_to
from named
join raw.loads on id = load_id
