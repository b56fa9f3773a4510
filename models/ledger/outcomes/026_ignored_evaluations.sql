-- Traces carry evaluations of every sort, so where graders are listed no other counts. Without a list, those of other
-- ids beside a day's loaded verdicts may be the same tasks again.
-- needs: unlisted_evaluators
with loaded as (from stored_outcomes where trace_id is null),
reported as (
    select distinct service_of(service) as service, day_start, day_end
    from (select distinct service, time_bucket(interval 15 minute, moment) as quarter from loaded)
    join days on quarter >= day_start and quarter < day_end and quarter < $end
),
evaluations as (
    select position, task_id, moment, g.service, has_list
    from (from stored_outcomes where trace_id is not null) as o
    join unlisted_evaluators as g on g.load_id = o.load_id and g.spelling = o.service and g.grader_spelling is not distinct from o.grader
)
select position from evaluations where has_list
union
select position
from evaluations as e
semi join reported as r on r.service = e.service and moment >= day_start and moment < day_end
anti join loaded using (task_id)
