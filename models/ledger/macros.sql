-- Names as the ledger stores them: lower case, and through their aliases.
create macro team_of(name) as
    coalesce((getvariable('team_aliases')::map(varchar, varchar))[name_key(name)], name_key(name));
create macro service_of(name) as
    coalesce((getvariable('service_aliases')::map(varchar, varchar))[name_key(name)], name_key(name));

-- A request's or hold's team: its own, else that of a service which it names, else the pod's owner.
create macro payer_of(team, service, owner) as
    coalesce(team_of(team), (getvariable('service_teams')::map(varchar, varchar))[service_of(service)], owner);

-- A row without a namespace (a file saved by cluster or by label) stands for all of them but idle.
create macro same_namespace(one, other) as coalesce(one = other, coalesce(one, other, '') <> '__idle__');

-- The allocation windows between two times that no later load overlaps. One row a load, cluster,
-- namespace and window.
create macro current_windows(since, until, before_load := 2147483647) as table
with stored as materialized (
    select load_id, cluster, namespace, window_start, window_end,
        count(*) as rows, bool_and(pod is not null) as has_pods
    from raw.allocations
    where window_start < until and window_end > since and load_id < before_load
    group by all
),
windows as (select distinct load_id, cluster, window_start, window_end from stored),
overlapped as (
    select old.*, new.load_id as new_load, new.window_start as new_start, new.window_end as new_end
    from windows as old
    join windows as new on new.cluster = old.cluster and new.load_id > old.load_id
        and new.window_start < old.window_end and new.window_end > old.window_start
),
rivals as (
    select o.load_id, o.cluster, o.window_start, o.window_end, list(distinct new.namespace) as namespaces
    from overlapped as o
    join stored as new on new.load_id = o.new_load and new.cluster = o.cluster
        and new.window_start = o.new_start and new.window_end = o.new_end
    group by all
)
select stored.*
from stored
left join rivals using (load_id, cluster, window_start, window_end)
where coalesce(len(list_filter(rivals.namespaces, lambda rival: same_namespace(rival, stored.namespace))), 0) = 0;
