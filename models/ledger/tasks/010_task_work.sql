-- One row per day of work, task and payer: the working cost of the requests that name the task, however long before or
-- after it finished. `result` is null without an outcome record. The outcome's customer wins over the requests'.
-- `retry_cost` is that of requests that started after the first attempt, or that failed and were repeated.
-- `is_first` marks one row for each task, or for each time that it resumed after a long rest.
-- publish: by day, visible by team
-- needs: published_task_requests
with requests as not materialized (from published_task_requests where day between $first_day and $last_day),
results as (from history_task_results semi join requests using (service, task_id)),
work as (
    select r.day, r.cluster, r.team, service, task_id, t.day as finish_day, t.finished_at, t.task_type, t.attempts,
        t.result, t.needs, coalesce(t.customer, r.customer) as customer,
        min(r.started_at) as first_at, max(r.started_at) as last_at,
        money(sum(r.cost)) as cost,
        money(coalesce(sum(r.cost) filter (r.started_at >= t.retried_from or r.is_repeated), 0)) as retry_cost
    from requests as r
    left join results as t using (service, task_id)
    group by all
),
first_days as (
    from (select distinct service, task_id, day from published_task_requests where day between $first_day - $task_rest and $last_day)
    qualify coalesce(day - lag(day) over (partition by service, task_id order by day) > $task_rest, true)
)
select w.*,
    f.day is not null
        and row_number() over (partition by w.task_id, w.service, w.day order by cluster, team, customer) = 1 as is_first
from work as w
left join first_days as f using (service, task_id, day)
