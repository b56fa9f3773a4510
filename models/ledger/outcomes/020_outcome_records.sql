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
named as not materialized (
    select r.* replace (s.service as service), s.min_score, s.deadline_ms
    from records as r
    join services as s on s.spelling = r.service
),
-- A later verdict seldom repeats what was measured, so its blanks keep the attempt's earlier values.
-- New timing of any kind overrules an earlier on_time.
filled as (
    select * replace (
        last_value(latency_ms ignore nulls) over so_far as latency_ms,
        last_value(deadline ignore nulls) over so_far as deadline,
        last_value(task_type ignore nulls) over so_far as task_type,
        last_value(review_minutes ignore nulls) over so_far as review_minutes,
        (last_value(case when has_timing then [on_time] end ignore nulls) over so_far)[1] as on_time
    )
    from (select *, on_time is not null or latency_ms is not null or deadline is not null as has_timing from named)
    where task_id is not null
    window so_far as (
        partition by task_id, service, coalesce(attempt, 1) order by recorded_at nulls first, load_id, position
    )
    union all by name
    from named where task_id is null
),
judged as (
    select *,
        case when verdict is null then score >= min_score when verdict <> 'pending' then verdict = 'pass' end
            as passed,
        coalesce(
            on_time, finished_at <= deadline, latency_ms <= deadline_ms,
            case when deadline is null and deadline_ms is null then true end
        ) as is_on_time
    from filled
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
