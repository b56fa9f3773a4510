-- One row for each way that pods are labelled, with what the operators that made them say of them.
with labelled as (
    select *, labels::json::map(varchar, varchar) as label
    from (select distinct label_set, cluster, namespace, controller, coalesce(controller, pod) as unit, labels from summed_pods)
),
fitting as (
    select l.label_set, o.position, o.generic_services, l.label[o.revision_label] as revision,
        regexp_replace(l.label[o.name_label], '(?:' || o.name_ending || ')$', '') as name,
        case when len(o.replica_labels) > 0 and list_has_all(map_keys(l.label), o.replica_labels) then {
            name: array_to_string(list_transform(o.replica_labels, lambda one: l.label[one]), '/'),
            is_leader: l.label[o.leader_label] = o.leader_value,
            has_spares: o.has_spares
        } end as replica,
        first_label(l.label, o.role_labels) as duty,
        list_contains(o.prefill_roles, duty) as is_prefill,
        list_contains(o.helper_roles, duty) as is_helper
    from labelled as l
    join operators as o on l.label[o.name_label] <> '' and (o.only_label is null or l.label[o.only_label] = o.only_value)
),
operated as (
    select label_set, arg_min(nullif(name, ''), position) as operated_name, arg_min(replica, position) as replica,
        arg_min(duty, position) as duty, bool_or(is_prefill) as is_prefill, bool_or(is_helper) as is_helper,
        string_agg(generic_services, '|') as generic_services, max(revision) as revision
    from fitting
    group by label_set
)
select *, concat_ws('/', cluster, namespace, unit) as controller_workload,
    concat_ws('/', cluster, namespace, coalesce(operated_name, unit)) as operated_workload
from labelled
left join operated using (label_set)
