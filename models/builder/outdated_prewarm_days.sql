-- The days that were not just built, and have part of a pre-warm that those which were have judged anew.
-- $starts are the first instants of the runs of built $days. A part with no bill is priced from another day.
with parts as (
    select *, list_contains($days, day) as is_built, (verdict, cluster, workload, owner, team, service) as facts
    from published_prewarms
    where "end" >= list_min($starts) and len(list_filter($starts, lambda moment: moment between start and "end")) > 0
)
select distinct old.day
from parts as old
left join parts as new on new.is_built and new.hold_id = old.hold_id and new.pod = old.pod
where not old.is_built and (new.facts is distinct from old.facts or (old.cost = 0 and old.unbilled_seconds > 0))
union
-- One that was only now inferred has no part on its first day yet.
select day - 1 from parts as new
where is_built and inferred_from is not null and not starts_here and not list_contains($days, day - 1)
    and not exists (from parts as old where old.day = new.day - 1 and old.hold_id = new.hold_id and old.pod = new.pod)
