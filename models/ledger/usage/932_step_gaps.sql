-- One row per pause between two steps of a task whose session had a hold that day.
-- needs: open_holds
with held as (select distinct day, session_id from hold_windows join evidence using (pod_window) where kind = 'session'),
ordered as (
    select *, max({'end': "end", 'task_id': task_id, 'trace_id': trace_id}) over (
        partition by day, session_id order by start, "end", step_key rows between unbounded preceding and 1 preceding
    ) as earlier
    from day_steps
    semi join held using (day, session_id)
    where is_step
)
select day, hash(step_key, 'wait') as step_key, true as is_step, 'wait' as kind, 'between steps' as step,
    if(earlier.trace_id = trace_id, trace_id, null) as trace_id, earlier."end" as start, ordered.start as "end",
    team, service, task_id, session_id, false as has_failed
from ordered
where earlier."end" < ordered.start and earlier.task_id = task_id
