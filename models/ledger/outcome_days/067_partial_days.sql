-- One row per first or last day that the outcomes only partly cover: the share of its work, and the traced tasks, that
-- lie outside. It takes so much work there that a lack of verdicts is no chance. Without task ids, the outcomes must
-- also have live times, and cover that time of day on other days.
-- needs: covered_days
with edges as (
    select e.*, t.day is not null as has_ids, if(has_ids, share_by_tasks, share_by_windows) as outside,
        min(share_by_windows) filter (has_finishes) over sides as least_outside,
        count(*) filter (has_finishes) over sides as days,
        1 - sum(outside) over (partition by service, day) as inside
    from published_outcome_edges as e
    semi join covered_days using (service, day)
    left join traced_days as t using (service, day)
    window sides as (partition by service, side)
),
rates as (
    select service, sum(finished) / nullif(sum(working_cost * coalesce(inside, 1)), 0) as tasks_per_cost
    from covered_days
    left join task_days using (service, day)
    left join outcome_payers using (service, day)
    left join (select distinct service, day, inside from edges) using (service, day)
    group by all
)
select e.service, e.day, sum(outside) as outside, sum(e.tasks)::bigint as unrecorded
from edges as e
join covered_days as c using (service, day)
left join rates using (service)
left join outcome_payers using (service, day)
left join task_days using (service, day)
anti join covered_days as next on next.service = e.service and next.day = e.day + if(side = 'before', -1, 1)
where not c.is_declared and outside >= 0.1 and (
    not (has_ids or has_finishes)
    or pieces >= 5 and outside * working_cost * tasks_per_cost >= 7 and inside > 1e-6 and (
        has_ids
        or has_live_times and (days = 1 or 2 * least_outside < outside) and coalesce(finished <= requests * inside * 2, true)
    )
)
group by all
