-- A load whose outcomes without a task_id add to their day's, and do not replace them.
alter table raw.loads add column adds boolean default false;
