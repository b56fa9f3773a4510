-- One row per feed, with the days that it brought: a cluster's bill, a source's requests or metrics, or a service's
-- outcomes. `loaded_on` has the days on which it was loaded. Loads are for admins, so a member gets no row.
with surviving as (
    select id, kind, source, is_pull, timezone($timezone, loaded_at at time zone 'UTC')::date as loaded_on,
        timezone($timezone, coalesce(covers_from, first_at) at time zone 'UTC')::date as first_day,
        timezone($timezone, (coalesce(covers_to, last_at) - interval 1 microsecond) at time zone 'UTC')::date as last_day
    from loads
    where undone_at is null
),
-- The outcomes of a service that was retired have not stopped.
running as (
    select service from outcome_payers
    group by service
    having max(day) > (select max(o.day) + 1 from outcome_loads as o where o.service = outcome_payers.service)
),
days as (
    select 'bill' as kind, cluster as name, unnest(load_ids) as id, day from bill_windows where not is_api(cluster)
    union all
    select kind, source, id, first_day + unnest(range(greatest(last_day - first_day, 0) + 1))::integer
    from surviving
    where kind in ('requests', 'metrics') and first_day is not null
    union all
    select 'outcomes', service, load_id, day from outcome_loads semi join running using (service)
)
select d.kind, d.name, list_sort(list(distinct d.day)) as days, list(distinct l.loaded_on) as loaded_on,
    arg_max(l.source, (d.day, l.id)) as source, arg_max(l.is_pull, (d.day, l.id)) as is_pull
from days as d
join surviving as l using (id)
group by all
order by d.kind, d.name
