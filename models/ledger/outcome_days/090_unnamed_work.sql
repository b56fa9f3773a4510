-- One row per day, payer and service that outcomes cover: its working cost that no task_id accounts for.
-- publish: whole, visible by team
-- needs: covered_days
select day, cluster, team, service, untasked_cost as cost
from published_payer_days
semi join outcome_coverage using (day, service)
where untasked_cost is not null
