-- One row per pre-warm that nobody declared. `inferred_from` is
--   scale-up  a replica that was added, and went away within 6 hours with no request on its engine's counters
--   schedule  a replica that a schedule brought up, until its first request, which may take a day
-- needs: joined_lives
with candidates as materialized (
    select *, least(first_work, "end") as until
    from joined_lives
    where begins and not is_declared and counted_until is not null and start < until
        and if(
            is_scheduled, until <= start + interval 24 hour,
            first_work is null and ends and is_counted and "end" <= start + interval 6 hour
        )
),
neighbours as materialized (
    select c.hold, o.hold as other, c.replica = o.replica and c.pod <> o.pod as is_same_replica,
        o.first_work < c.until as has_worked, c.controller = o.controller and c.revision <> o.revision as is_other_revision,
        c.revision = o.revision and o.created_at < c.created_at - interval 20 minute
            and (not o.ends or o."end" > c."end" + interval 20 minute) as is_established
    from candidates as c
    join joined_lives as o on o.workload = c.workload and o.hold <> c.hold and o.duty is not distinct from c.duty
        and o.start < c."end" + interval 20 minute and o."end" > c.created_at - interval 20 minute
),
-- Another revision was about, and its own did not run from well before it until well after it.
rollouts as (select hold from neighbours group by hold having bool_or(is_other_revision) and bool_or(is_established) is not true),
-- An evicted pod is replaced at once. A rollout that does not show in the pods' names starts the new pod well before.
replacements as (
    select unnest([old.hold, new.hold]) as hold
    from (select hold, other from neighbours union select other, hold from neighbours) as pair
    join joined_lives as old on old.hold = pair.hold
    join joined_lives as new on new.hold = pair.other
    where (old.controller = new.controller and old.revision <> new.revision) is not true
        and old.ends and new.begins and new.created_at > old.created_at + interval 1 minute
        and (not new.ends or new."end" > old."end" + interval 2 minute)
        -- A pod that follows a brief scale-up which served is an added replica either way.
        and (
            old.revision = new.revision and old.first_work is not null and not old.is_troubled
            and old.begins and old."end" <= old.start + interval 6 hour
        ) is not true
        and micros(old.gone_at, new.created_at) between -1e6 * case
            when (old.revision = new.revision) is not true then 1200
            when old.first_work is not null then 180 -- it first finishes its requests
            else 45
        end and 90e6
)
select hold, strftime(start, 'inferred/%Y%m%dT%H%M%S') as hold_id, if(is_scheduled, 'schedule', 'scale-up') as inferred_from,
    cluster, namespace, workload, pod, start, until as "end",
    case when first_work is not null then 'used' when ends and is_counted then 'expired' end as result
from candidates
where hold not in (select hold from neighbours where is_same_replica and has_worked)
    and (first_work is not null or not (
        is_troubled or hold in (from replacements) or hold in (from rollouts)
    ))
