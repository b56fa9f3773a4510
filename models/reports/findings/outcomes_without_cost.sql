with orphans as (
    select service, sum(tasks)::bigint as tasks
    from outcome_tasks
    where in_view(day, null, null, service) and service not in (select service from outcome_payers)
    group by all
),
likeness as (
    select o.service, billed.service as name,
        jaro_winkler_similarity(lower(o.service), lower(name))
            + 0.5 * (contains(lower(name), lower(o.service)) or contains(lower(o.service), lower(name)))::integer as score
    from orphans as o, (select distinct service from ledger_daily) as billed
),
nearest as (
    select service, list(name order by score desc, name)[:3] as names from likeness where score > 0.6 group by all
)
select 'warning' as severity, service as subject, null::double as cost,
    format('The service {} has outcomes ({:,} task{}) but no cost.', service, tasks, if(tasks = 1, '', 's'))
        || coalesce(' The nearest names on the bill: ' || array_to_string(names, ', ') || '.', '') as message,
    'If the bill has it under another name, list one name in the other''s `aliases` <how>. '
        || 'Otherwise label its pods with `service`, or load its allocations.' as fix, 'services' as setting
from orphans
left join nearest using (service)
