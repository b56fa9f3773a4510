-- One row per stored record of another day, whose task has a record on these days too.
-- A load's revision spans every record of its tasks, so the search need not go through all of history.
-- needs: raw.outcomes
with reach as (
    select min(start) as since, max("end") as until
    from raw.revisions
    where revision in (select revision from raw.revisions where kind = 'outcomes' and start < $end and "end" >= $start)
)
from (from outcomes_between((select since from reach), (select until from reach)) where moment < $start or moment >= $end)
semi join (from outcomes_between($start, $end) where moment < $end) using (task_id)
