-- One row for each way that pods are labelled, with the owner and the service that it gives them.
with labelled as (
    select *,
        list_filter(
            json_extract_string(labels, list_transform($team_labels::varchar[], lambda l: '$."' || l || '"')),
            lambda name: name_key(name) is not null
        )[1] as team_label,
        list_filter(
            json_extract_string(labels, list_transform($service_labels::varchar[], lambda l: '$."' || l || '"')),
            lambda name: name_key(name) is not null
        )[1] as service_label
    from (select distinct namespace, controller, labels from summed_pods)
)
select l.namespace, l.controller, l.labels,
    coalesce(l.team_label, o.team, case when $fallback = 'namespace' then l.namespace end, 'unassigned')
        as owner_spelling,
    coalesce(l.service_label, l.controller, l.namespace, 'unassigned') as service_spelling,
    coalesce(team_of(owner_spelling), 'unassigned') as owner,
    coalesce(service_of(service_spelling), 'unassigned') as service,
    case
        when l.team_label is not null then 'owner: label'
        when o.team is not null then 'owner: namespace table'
        else 'owner: fallback'
    end as owner_rule
from labelled as l
left join namespace_owners as o using (namespace)
