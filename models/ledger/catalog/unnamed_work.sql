-- One row a day, payer and service with outcomes that day: its working cost that no task_id accounts for.
-- publish: whole, visible by team
from published_untasked_work semi join published_outcome_loads using (day, service)
