create macro is_on_time(stated, finished_at, deadline, latency_ms, deadline_ms) as
    coalesce(stated, finished_at <= deadline, latency_ms <= deadline_ms, if(deadline is null and deadline_ms is null, true, null));

-- An attempt's result, or what it lacks for one.
create macro reading(passed, on_time, needs_min_score, is_disputed) as
    case
        when not passed then 'failed'
        when passed and on_time then 'verified'
        when passed and not on_time then 'late'
        when passed then 'needs timing'
        when is_disputed then 'needs agreement'
        when needs_min_score then 'needs min_score'
        else 'needs verdict'
    end;
create macro is_graded(result, needs) as result is not null and needs is distinct from 'verdict';

-- The stored records whose `moment` is in a closed range. Two scans, since each can then skip blocks by its column.
create macro outcomes_between(since, until) as table
    select rowid as position, finished_at as moment, * from raw.outcomes where finished_at between since and until
    union all
    select rowid, started_at, * from raw.outcomes where finished_at is null and started_at between since and until;
