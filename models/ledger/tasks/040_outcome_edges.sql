-- One row per day and service with outcomes: the share of its work that came before its first recorded task, and after
-- its last. Work is the cost of requests. On a day without any, before the first task finishes, it is all cost.
-- `pieces` are the windows and traced tasks that lie outside, and `tasks` those tasks alone.
-- publish: by month, visible to admins
-- needs: outcome_hours
with lines as (
    select day, service, window_start, window_end, sum(cost) as cost,
        sum(cost) filter (state in ('serving', 'api')) as served
    from published_ledger
    semi join outcome_hours using (day, service)
    where day between $first_day and $last_day
    group by all
),
windows as (
    select day, service, window_start, window_end, since, until,
        if(has_finishes or count(served) over (partition by day, service) > 0, served, cost)::double as work
    from lines
    join outcome_hours using (day, service)
),
sides as (
    select day, service, side, sum(work) as work,
        coalesce(sum(work) filter (outside = 1), 0) as whole_work, count(*) filter (outside = 1 and work > 0) as pieces,
        sum(work) filter (outside between 1e-9 and 1 - 1e-9) as cut_work,
        max(outside) filter (outside < 1) as cut_time,
        min(window_start) filter (outside between 1e-9 and 1 - 1e-9) as cut_start,
        max(window_end) filter (outside between 1e-9 and 1 - 1e-9) as cut_end
    from (
        select *, if(
            side = 'before', micros(window_start, least(greatest(since, window_start), window_end)),
            micros(greatest(least(until, window_end), window_start), window_end)
        ) / micros(window_start, window_end) as outside
        from windows, (select unnest(['before', 'after']) as side)
    )
    group by day, service, side
),
traced as (
    select day, service, side, count(*) filter (is_outside and is_first) as tasks,
        sum(cost::double) filter (first_at >= cut_start and first_at < cut_end) as cut_traced,
        sum(cost::double) filter (first_at >= cut_start and first_at < cut_end and is_outside) as cut_outside
    from (
        select *, if(side = 'before', last_at < since, first_at > until) as is_outside
        from task_work
        join outcome_hours using (day, service)
        join sides using (day, service)
    )
    group by all
)
select day, service, side, finish_days, has_finishes, has_live_times,
    coalesce(tasks, 0) as tasks, coalesce(pieces, 0) + coalesce(tasks, 0) as pieces,
    whole_work / nullif(work, 0) as share_by_windows,
    (whole_work + least(
        coalesce(cut_outside, 0) + greatest(cut_work - coalesce(cut_traced, 0), 0) * coalesce(cut_time, 0),
        coalesce(cut_work, 0)
    )) / nullif(work, 0) as share_by_tasks
from outcome_hours
left join sides using (day, service)
left join traced using (day, service, side)
