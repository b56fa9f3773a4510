-- One row per life of a GPU or serving pod near the days being built, joined across midnight.
-- `revision` is the template hash in the name of a Deployment's pod. `gone_at` is when its engine last answered.
-- needs: published_usage_lives
with pieces as (
    select *, sum((begins or coalesce(start > previous_end + interval 2 minute, true))::integer)
        over (partition by workload, pod order by start) as life
    from (
        select *, lag("end") over (partition by workload, pod order by start) as previous_end
        from published_usage_lives
        where day between $first_read_day - 2 and $last_read_day + 2
    )
)
select hash(workload, pod, min(start)) as hold, cluster, namespace, workload, pod,
    max(replica) as replica, max(duty) as duty, max(controller) as controller,
    nullif(regexp_extract(pod[len(max(controller)) + 1:], '^-([^-]+)-[^-]+$', 1), '') as revision,
    min(start) as start, max("end") as "end", bool_or(begins) as begins, bool_or(ends) as ends,
    coalesce(min(created_at), min(start)) as created_at, min(first_work) as first_work,
    max(counted_until) as counted_until, coalesce(max(counted_until) >= max("end") - interval 5 minute, false) as is_counted,
    if(is_counted, max(counted_until), max("end")) as gone_at,
    bool_or(is_declared) as is_declared, bool_or(is_scheduled) as is_scheduled,
    bool_or(is_troubled) or bool_or(was_ready) is false as is_troubled
from pieces
group by cluster, namespace, workload, pod, life
