-- A row with a task_id replaces its grader's verdict on that attempt; one without replaces all of its source's for that service and day.
with new as (from raw.outcomes where load_id = $load_id),
-- The load's revision spans every record of its tasks, so history need not be searched again.
reach as (select min(start) as since, max("end") as until from raw.revisions where load_id = $load_id),
earlier as (from outcomes_between((select since from reach), (select until from reach)) where load_id < $load_id),
by_task as (
    select count(*) as rows
    from new
    semi join (select earlier.*, source from earlier join raw.loads on id = load_id) as old
        on old.task_id = new.task_id and coalesce(old.attempt, 1) = coalesce(new.attempt, 1)
        and service_of(old.service) = service_of(new.service) and old.trial is not distinct from new.trial
        and name_key(coalesce(old.grader, old.source)) = name_key(coalesce(new.grader, $source))
),
counts as (
    select load_id, service_of(service) as service, count(*) as rows, sum(coalesce(count, 1)) as tasks,
        day_of(coalesce(finished_at, started_at), $timezone) as day
    from raw.outcomes
    where task_id is null
        and (load_id = $load_id or load_id in (select id from raw.loads where source = $source))
    group by all
),
in_force as (
    select counts.* from counts join raw.loads on id = load_id
    qualify load_id >= coalesce(max(load_id) filter (where not adds) over (partition by service, day), 0)
        and load_id = max(load_id) over (partition by service, day, coalesce(digest, id::varchar))
),
by_day as (
    select coalesce(sum(rows), 0) as rows, coalesce(sum(tasks), 0) as tasks
    from in_force
    semi join (from counts where load_id = $load_id and not $adds) using (service, day)
)
select by_task.rows + by_day.rows as replaced, by_day.tasks as lost_tasks from by_task, by_day
