-- The daily counts of tasks, with why any are left out of the figure: they finished outside the windows billed
-- for the clusters that the service runs in, on a day whose calls are missing, or on one that its outcomes do not cover.
-- Until the first bill is loaded there is no figure to protect, so the counts are shown.
-- `is_half_billed`: it used both clusters and hosted APIs that month, and only one of the two had a bill then.
-- `left_out` is `unbilled`, `undeclared` (outside its load's range) or `too few` (that day's verdicts are missing).
-- publish: whole, visible by service
-- needs: raw.outcomes
with places as (select distinct service, date_trunc('month', day) as month, unnest(clusters) as cluster from outcome_payers),
homes as (select service, list(distinct cluster) as clusters from places group by all),
finished as (
    select o.*, list_has_any(billed_in, coalesce(clusters, billed_in)) as is_billed
    from published_outcomes_daily as o
    left join homes using (service)
),
days as (
    select service, day, coalesce(traced, 0) as traced, tasks, coalesce(billed, 0) as billed, since
    from (select service, day, sum(tasks) as tasks, sum(tasks) filter (is_billed) as billed, min(since) as since from finished group by all)
    left join (select service, finish_day as day, sum(tasks) as traced from published_task_work_daily group by all)
        using (service, day)
),
-- A hosted API has a bill only up to its last call, and tasks finish after that. Where most are traced, their cost is in.
traced as (
    from days
    semi join (select service from places group by service having bool_and(is_api(cluster))) using (service)
    where 2 * (traced - billed) > tasks - billed
),
-- Where a load of requests was given its period, a day without calls was quiet.
declared as (
    select distinct day_of(covers_from, $timezone) as first_day, day_of(covers_to - interval 1 microsecond, $timezone) as last_day
    from (select distinct covers_from, covers_to from raw.loads where kind = 'requests' and undone_at is null)
),
-- Other services' work can bill a day for which this one's calls are not loaded. That shows before its first cost, and on
-- a day without cost whose tasks are mostly untraced: if it traces the others, or else if that lasts beyond a long weekend.
costless as (
    select d.service, d.day
    from days as d
    semi join homes using (service)
    asof left join outcome_payers as last on last.service = d.service and last.day <= d.day
    qualify last.day is null or last.day < d.day and 2 * traced <= tasks and (
        (last.service, last.day) in (select (service, day) from traced_days) and d.service in (select service from days where traced > 0)
        or since > last.day and max(d.day) over (partition by d.service, last.day) > last.day + 3
            and not exists (from declared where d.day between first_day and last_day)
    )
),
both_ways as (
    select service, month, list(cluster) filter (is_api(cluster)) as apis, list(cluster) filter (not is_api(cluster)) as own
    from places
    group by all
),
-- An unlisted grader is a judge only once a reviewer checks it.
judged as (
    select service from published_outcomes_daily where is_reviewed
    union select service_key from service_settings where graders is not null
)
select o.* exclude (billed_in, is_billed, since, is_undeclared) replace (if(j.service is null, null, judge_passed) as judge_passed),
    case
        when not is_billed and t.day is null and exists (from published_billed_time) or costless.day is not null then 'unbilled'
        when c.day is null then if(is_undeclared, 'too few', 'undeclared')
    end as left_out,
    coalesce(list_has_any(o.billed_in, b.apis) <> list_has_any(o.billed_in, b.own), false) as is_half_billed
from finished as o
left join judged as j using (service)
left join outcome_coverage as c using (service, day)
left join traced as t using (service, day)
left join costless using (service, day)
left join both_ways as b on b.service = o.service and b.month = date_trunc('month', o.day)
