-- One row a stored record of these days, or of a task that has a record on them. The highest `sequence` is the latest.
-- `is_undeclared`: no range given with its load speaks for its day, so the days that count are inferred from it.
-- A load's revision spans every record of its tasks, so the search need not go through all of history.
-- needs: raw.outcomes
with reach as (
    select min(start) as since, max("end") as until
    from raw.revisions
    where revision in (select revision from raw.revisions where kind = 'outcomes' and start < $end and "end" >= $start)
),
stored as not materialized (
    select rowid as position, finished_at as moment, * from raw.outcomes
    where finished_at between (select since from reach) and (select until from reach)
    union all
    select rowid, started_at, * from raw.outcomes
    where finished_at is null and started_at between (select since from reach) and (select until from reach)
),
here as (from stored where moment >= $start and moment < $end),
loaded as (
    from here
    union all
    from stored semi join here using (task_id) where moment < $start or moment >= $end
),
-- A repository's pull request belongs to the service that spent most on its branch. People's stay with the repository.
branches as (select distinct task_id from loaded where starts_with(service, 'repo:') and service_of(service) like 'repo:%'),
agents as (
    select task_id, first(service order by cost desc, service) as agent
    from (select task_id, service, sum(cost) as cost from history_task_requests semi join branches using (task_id) group by all)
    group by all
),
records as not materialized (
    select loaded.* replace (if(starts_with(service, 'repo:'), coalesce(agent, service), service) as service)
    from loaded
    left join agents using (task_id)
),
-- Beside a day's loaded verdicts, evaluations of other ids may be the same tasks again.
reported as (
    select distinct service_of(service) as service, day_start, day_end
    from (select distinct service, time_bucket(interval 15 minute, moment) as quarter from here where trace_id is null)
    join days on quarter >= day_start and quarter < day_end
),
rivals as (
    select position
    from (from here where trace_id is not null) as e
    semi join reported as r on r.service = service_of(e.service) and moment >= day_start and moment < day_end
    anti join (from loaded where trace_id is null) using (task_id)
),
spellings as (select distinct load_id, service, grader from records),
names as (
    select n.load_id, n.service as spelling, n.grader as grader_spelling, service_of(n.service) as service,
        coalesce(name_key(n.grader), name_key(l.source)) as grader_key,
        -- Langfuse tells a person's score from a program's, and the person's decides unless the settings say otherwise.
        coalesce(list_position(s.graders, grader_key), if(grader_key = 'langfuse-annotation', 1000, null)) as trust,
        s.graders, s.min_score, s.deadline_ms, l.covers_from, l.covers_to
    from spellings as n
    join raw.loads as l on l.id = n.load_id
    left join service_settings as s on s.service_key = service_of(n.service)
)
select r.load_id, n.service, task_id || coalesce('/' || trial, '') as task_id, coalesce(attempt, 1) as attempt,
    coalesce(count, 1) as tasks, n.grader_key as grader, trust, moment, started_at, finished_at, task_type, customer, value, review_minutes,
    latency_ms, deadline, deadline_ms, on_time,
    (coalesce(epoch_us(recorded_at) + (1::bigint << 58), 0)::hugeint << 64) + (r.load_id::bigint << 36) + position as sequence,
    case when verdict is null then score >= min_score when verdict <> 'pending' then verdict = 'pass' end as passed,
    verdict is null and score is not null and min_score is null as needs_min_score,
    (covers_from is null or covers_to is null)
        and coalesce(moment >= covers_from, true) and coalesce(moment < covers_to, true) as is_undeclared
from records as r
join names as n on n.load_id = r.load_id and n.spelling = r.service and n.grader_spelling is not distinct from r.grader
-- Traces carry evaluations of every sort, so where graders are listed no other counts. Nor can a team's undo an admin's verdict.
where r.trace_id is null or ((trust is not null or n.graders is null and position not in (from rivals)) and (r.sent_by is null or r.task_id not in (
    select task_id from loaded where sent_by is null and task_id is not null and coalesce(verdict <> 'pending', score is not null)
)))
