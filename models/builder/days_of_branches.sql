-- The days of the pull requests whose branches were worked on in these days, or were until now.
with worked as (
    select task_id from published_task_requests where list_contains($days, day)
    union all
    select task_id from published_task_work where list_contains($days, day)
)
select distinct day_of(coalesce(finished_at, started_at), $timezone) as day
from (from raw.outcomes where starts_with(service, 'repo:'))
semi join worked using (task_id)
