-- One row per service and day that its outcomes cover, with the `share` of that day's cost that they speak for.
-- `unrecorded` are its traced tasks without an outcome record; it is null where traces do not list the day's tasks.
-- A service with traced tasks alone is not `has_outcomes`, and its share is that of the work on them.
-- publish: whole, visible by service
-- needs: covered_days
with parts as (
    select service, day, max(outside) as outside, max(unrecorded) as unrecorded
    from (from partial_days union all by name from missing_verdicts anti join declared_days using (service, day))
    group by all
)
select service, day, o.service is not null as has_outcomes,
    (1 - if(has_outcomes, coalesce(p.outside, 0), least(greatest(round(untasked_share, 6), 0), 1)))::decimal(10, 9) as share,
    t.unrecorded - least(coalesce(p.unrecorded, 0), t.unrecorded) as unrecorded
from covered_days
left join (select distinct service from published_outcome_loads) as o using (service)
left join parts as p using (service, day)
left join traced_days as t using (service, day)
left join outcome_payers using (service, day)
