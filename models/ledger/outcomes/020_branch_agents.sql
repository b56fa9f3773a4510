-- One row per repository and branch, with the service that spent most on it. People's branches have no row.
-- needs: repositories
with branches as (select distinct service, task_id from stored_outcomes semi join repositories using (service)),
costs as (select task_id, service, sum(cost) as cost from history_task_requests semi join branches using (task_id) group by all)
select b.service, task_id, first(c.service order by cost desc, c.service) as agent
from branches as b
join costs as c using (task_id)
group by all
