-- The hashes of the tasks that have several records, which must be merged. Most tasks have one.
-- needs: raw.outcomes
select hash(service, task_id) as task from outcome_records where task_id is not null group by all having count(*) > 1
