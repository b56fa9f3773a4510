-- What format 2 kept of one month, as the usage stage's tables. The ids are those of the macro `pod_window_id`.
create or replace temp view old_days as
select day, v.statement_id
from (select ($month || '-01')::date + unnest(range(31))::integer as day)
left join raw.kept_variants as v on v.statement_id = $statement_id and day between v.first_day and v.last_day
where strftime(day, '%Y-%m') = $month;

-- Rows that name no pod were kept once for their workload, which is then their `place`.
create or replace temp table old_windows as
select k.*,
    md5_number_lower(concat_ws('|', k.cluster, namespace, epoch_us(window_start), place, 'true|' || n)) as pod_window
from raw.kept_windows as k
semi join old_days as d on d.day = k.day and d.statement_id is not distinct from k.statement_id
left join (
    select cluster, unnest(range(1, max(rows) + 1)) as n
    from (select cluster, count(*) as rows from raw.allocations where pod is null group by cluster, namespace, window_start)
    group by cluster
) as numbers on numbers.cluster = if(place = workload, k.cluster, null);

create or replace temp view old_usage as
select day, pod_window, one.state, one.hold_id, one.caused_by, one.named_team, one.named_service, one.weight
from (select day, pod_window, unnest(shares) as one from old_windows);

create or replace temp view old_usage_pods as
select day, pod_window, cluster, namespace, place as pod, evidence, contains(leads[1].follows, '/') as is_router,
    list_transform(leads, lambda one: md5_number_lower(
        concat_ws('|', one.cluster, one.namespace, epoch_us(one.window_start), one.place)
    )) as leads
from old_windows;

create or replace temp view old_usage_api_calls as
select k.* exclude (statement_id)
from raw.kept_api_calls as k
semi join old_days as d on d.day = k.day and d.statement_id is not distinct from k.statement_id
