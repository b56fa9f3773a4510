-- One row a day, load of requests and workload that it names. A hosted API counts as one, under its cluster's name.
-- publish: by month, visible to admins
select distinct day, load_id, w.workload
from load_targets
join target_workloads as w using (day, target)
where w.is_certain
union
select d.day, t.load_id, api_cluster(t.provider)
from raw.request_targets as t
join days as d on t.start < d.day_end and t."end" >= d.day_start
where t.start <= $end and t."end" >= $start
    and (t.provider is not null
        or (t.pod is null and t.model in (select model from routed_models where pattern = 'external')))
