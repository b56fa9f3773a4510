-- The same, with the followers', which are their leads' in proportion to the leads' cost.
-- view
with own as not materialized (
    select s.*, e.evidence, e.owner as lead_owner, e.workload as lead_workload
    from shares as s
    join priced as e using (pod_window)
),
led as (
    select *, sum(weight) over (partition by pod_window) as total
    from own
    where pod_window in (select lead_window from followers)
)
from own
union all by name
select f.pod_window, f.follows, l.* exclude (pod_window, weight, total),
    sum(round(3600e9 * f.part * (l.weight / l.total))::bigint)::bigint as weight
from followers as f
join led as l on l.pod_window = f.lead_window
group by all
