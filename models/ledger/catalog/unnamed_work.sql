-- One row a day, payer and service with outcomes that day: its working cost that no task_id accounts for.
-- publish: whole, visible by team
select day, cluster, team, service, untasked_cost as cost
from published_payer_days
semi join published_outcome_loads using (day, service)
where untasked_cost is not null
