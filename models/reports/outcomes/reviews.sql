-- One row per service and verdict of its judge: how many such tasks there are, and what review made of some. They are
-- those of the period, or all up to its end where the period has too few reviews.
with tasks as (
    select *, if(is_reviewed, tasks, 0) as checked
    from outcome_tasks
    where judge_passed is not null and result <> 'pending' and left_out is null and picked('services', service)
        and day <= coalesce(getvariable('last_day')::date, day)
    qualify in_period(day) or coalesce(sum(checked) filter (in_period(day)) over (partition by service), 0) < $min_reviewed
)
select service, judge_passed, sum(tasks)::bigint as judged, sum(checked)::bigint as reviewed,
    sum(if(result <> 'failed', checked, 0))::bigint as passed,
    sum(if(result = 'verified', checked, 0))::bigint as verified
from tasks
group by all
