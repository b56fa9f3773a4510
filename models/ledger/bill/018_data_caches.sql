-- One row per window and label set of a pod of a TrainJob's data cache, with the labels that make it part of the job.
-- Kubeflow Trainer names that LeaderWorkerSet JOB-cache and its leader's app JOB-cache-head, and passes on no label.
with labelled as not materialized (
    select cluster, namespace, window_start, labels, coalesce(own_labels, labels) as own, total_cost,
        day_of(window_start, $timezone) as day
    from bill_rows
    left join own_labels using (cluster, node, window_start, namespace, labels)
),
sets as materialized (
    select *, regexp_extract(own ->> 'leaderworkerset_sigs_k8s_io_name', '^(.+)-cache$', 1) as job,
        coalesce((own ->> 'app') = job || '-cache-head', false) as is_head
    from (select distinct * exclude (total_cost) from labelled where contains(labels, '-cache"'))
    where job <> ''
),
jobs as (
    select day, cluster, namespace, own ->> 'jobset_sigs_k8s_io_jobset_name' as job,
        to_json(map_from_entries(list_filter(
            map_entries(arg_max(own, (total_cost, own))::json::map(varchar, varchar)),
            lambda one: list_contains($team_labels::varchar[] || $service_labels::varchar[] || $report_labels::varchar[], one.key)
        ))) as inherited
    from labelled
    semi join sets using (cluster, namespace)
    group by all
),
caches as (
    from sets left join jobs using (day, cluster, namespace, job)
    qualify inherited is not null or bool_or(is_head) over (partition by day, cluster, namespace, job)
)
select cluster, namespace, window_start, own, json_merge_patch(
    coalesce(inherited, '{}'),
    json_merge_patch(own, if(is_head, '{"app": null}', '{}')),
    json_object('leaderworkerset_sigs_k8s_io_name', null, 'jobset_sigs_k8s_io_jobset_name', job)
)::varchar as job_labels
from caches
group by all
