-- The records of the tasks that have several.
-- view
-- needs: repeated_tasks
from outcome_records semi join repeated_tasks on task = hash(service, task_id) where task_id is not null
