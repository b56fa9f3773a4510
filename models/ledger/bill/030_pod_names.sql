-- One row for each way that pods are labelled, with the workload, replica, owner and service that it gives them.
-- `replica` is empty for a pod that is one by itself.
with named as (
    select p.*, coalesce(s.name, p.operated_name) as lasting_name,
        concat_ws('/', p.cluster, p.namespace, coalesce(lasting_name, p.unit)) as workload,
        first_label(p.label, $team_labels::varchar[]) as team_label,
        first_label(p.label, $service_labels::varchar[]) as service_label
    from operated_pods as p
    left join workload_naming as s on s.name is not null and p.unit is not null
        and (fits_workload(s.pattern, p.controller_workload) or fits_workload(s.pattern, p.operated_workload))
    qualify row_number() over (partition by p.label_set order by len(s.pattern) desc, s.pattern) = 1
),
grouped as (
    select p.*, nullif(p.label[s.replica_label], '') as own_replica
    from named as p
    left join workload_naming as s on s.replica_label is not null
        and (fits_workload(s.pattern, p.controller_workload) or fits_workload(s.pattern, p.workload))
    qualify row_number() over (partition by p.label_set order by len(s.pattern) desc, s.pattern) = 1
)
select p.label_set, p.workload, p.controller_workload, coalesce(p.own_replica, p.replica.name) as replica,
    coalesce(p.replica.is_leader, false) as is_leader, coalesce(p.replica.has_spares, false) as has_spares,
    p.duty, coalesce(p.is_prefill, false) as is_prefill, coalesce(p.is_helper, false) as is_helper,
    coalesce(p.team_label, o.team, case when $fallback = 'namespace' then p.namespace end, 'unassigned')
        as owner_spelling,
    case
        when regexp_full_match(name_key(p.service_label), p.generic_services) or p.service_label = p.revision
            then coalesce(p.lasting_name, p.service_label)
        else coalesce(p.service_label, p.lasting_name, p.controller, p.namespace, 'unassigned')
    end as service_spelling,
    coalesce(team_of(owner_spelling), 'unassigned') as owner,
    coalesce(service_of(service_spelling), 'unassigned') as service,
    case
        when p.team_label is not null then 'owner: label'
        when o.team is not null then 'owner: namespace table'
        else 'owner: fallback'
    end as owner_rule,
    nullif(to_json(map_from_entries(list_filter(
        map_entries(p.label), lambda one: list_contains($report_labels::varchar[], one.key) and one.value <> ''
    )))::varchar, '{}') as report_labels
from grouped as p
left join namespace_owners as o using (namespace)
