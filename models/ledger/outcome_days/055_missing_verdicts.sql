-- One row per day on which part of a service's verdicts is missing, with the share of its work that this leaves out.
-- That shows where a busy service reports its failures too, and on many days nearly all its traced work has a verdict.
-- Work on tasks that are still under way, or that ended before the outcomes began, is such a part too.
-- needs: usual_days
with days as (
    select service, day, sum(tasks) filter (result is null) as unrecorded,
        coalesce(sum(cost) filter (result is null), 0)::double / nullif(sum(cost)::double, 0) as ungraded
    from published_task_work_daily
    semi join traced_days using (service, day)
    semi join task_days using (service, day)
    group by all
)
select service, day, round(ungraded * (1 - untasked_share), 7) as outside, coalesce(unrecorded, 0)::bigint as unrecorded
from days
join outcome_payers using (service, day)
semi join (from usual_days where busy_days >= 7) using (service)
semi join (from published_outcomes_daily where result = 'failed') using (service)
anti join (select service_key as service from service_settings where sampled) using (service)
qualify quantile_cont(ungraded, 0.25) over (partition by service) <= 0.02 and ungraded >= 0.1
