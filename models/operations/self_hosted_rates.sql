-- One row per model that a load of rates prices, which our own GPUs serve and no provider has answered for.
with targets as (select distinct model, provider, pod, workload from raw.request_targets where model is not null),
own as (
    select unnest($served::varchar[]) as model
    union select model from targets where provider is null and coalesce(pod, workload) is not null
),
hosted as (select unnest($external::varchar[]) as model union select model from targets where provider is not null)
select distinct r.model
from raw.rates as r
semi join own on fits(r.model, own.model)
anti join hosted on fits(r.model, hosted.model)
where r.load_id = $load_id and r.model is not null
order by all
