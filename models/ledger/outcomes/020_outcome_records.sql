-- One row a stored record of these days, or of a task that has a record on them, with what it says.
-- A load's revision spans every record of its tasks, so the search need not go through all of history.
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
records as (
    from here
    union all
    from stored semi join here using (task_id) where moment < $start or moment >= $end
),
services as (
    select spelling, service_of(spelling) as service, s.min_score, s.deadline_ms
    from (select distinct service as spelling from records)
    left join service_settings as s on s.service_key = service_of(spelling)
),
judged as (
    select r.* replace (s.service as service),
        case when r.verdict is null then r.score >= s.min_score when r.verdict <> 'pending' then r.verdict = 'pass' end
            as passed,
        coalesce(
            r.on_time, r.finished_at <= r.deadline, r.latency_ms <= s.deadline_ms,
            case when r.deadline is null and s.deadline_ms is null then true end
        ) as is_on_time
    from records as r
    join services as s on s.spelling = r.service
)
select load_id, position, service, task_id, coalesce(attempt, 1) as attempt, coalesce(count, 1) as tasks,
    moment, recorded_at, task_type, latency_ms, review_minutes,
    case
        when not passed then 'failed'
        when passed and is_on_time then 'verified'
        when passed and not is_on_time then 'late'
        when passed then 'needs timing'
        when verdict is null and score is not null then 'needs min_score'
        else 'needs verdict'
    end as reading
from judged
