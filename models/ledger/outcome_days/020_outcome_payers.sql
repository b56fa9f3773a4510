-- One row per day and service that has outcomes or traced tasks: where it ran, how much it worked, and how many teams
-- paid. By that number a team's member can tell whether the lines that they see are the whole service.
-- publish: whole, visible by service
-- needs: raw.outcomes, published_task_work_daily
select day, service, list_sort(list(distinct cluster)) as clusters, count(distinct team) as payers,
    sum(requests)::double as requests, sum(working_cost)::double as working_cost,
    coalesce(sum(untasked_cost)::double / nullif(sum(working_cost)::double, 0), 0) as untasked_share,
    coalesce(sum(measured_cost), 0) > coalesce(sum(unmeasured_cost), 0) as has_telemetry
from published_payer_days
where cost is not null
    and service in (select service from published_outcome_loads union select service from published_task_work_daily)
group by all
