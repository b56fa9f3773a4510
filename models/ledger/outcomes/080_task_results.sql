-- One row a task that has an outcome record, on the day that it counts. A row without a task_id stands for `tasks` tasks.
-- `needs` is what a pending task lacks: a verdict, min_score, timing, or agreement among its graders.
-- publish: by day, visible by service
-- view
-- needs: raw.outcomes
select day, service, task_id, task_type, customer, started_at, moment as finished_at, result, needs, tasks, attempt, attempts,
    retried_from, latency_ms, value, is_reviewed, judge_passed
from dated_tasks
