-- One row per load, day and model that an outside provider answered.
-- needs: raw.request_targets
select d.day, t.load_id, coalesce(t.provider, t.fallback_provider) as provider,
    coalesce(t.model, t.workload, 'unknown') as model, t.start, t."end"
from raw.request_targets as t
join days as d on t.start < d.day_end and t."end" >= d.day_start
left join (select distinct day, model from published_model_workloads) as engine on engine.day = d.day and engine.model = t.model
left join (select model, bool_or(pattern = 'external') as is_external from routed_models group by all) as r on r.model = t.model
where t.start <= $end and t."end" >= $start
    and is_hosted_call(t.provider, t.fallback_provider, t.pod, t.workload, r.is_external, engine.model is not null)
