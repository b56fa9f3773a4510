-- One row a task with a task_id that counts on these days: as its first qualifying attempt, else its last.
with attempts as (
    select *, case when reading = 'verified' then attempt::hugeint - 1e19::hugeint else -attempt end as precedence
    from outcome_records
    where task_id is not null
    qualify row_number() over (
        partition by task_id, service, attempt order by recorded_at desc nulls last, load_id desc, position desc
    ) = 1
),
tasks as (
    select service, task_id, count(*) as attempts,
        arg_min(reading, precedence) as reading,
        arg_min(moment, precedence) as moment,
        arg_min(task_type, precedence) as task_type,
        case when count(*) > 1 then arg_min(moment, attempt) end as retried_from,
        sum(latency_ms::decimal(38, 3)) as latency_ms,
        sum(review_minutes::decimal(38, 6)) as review_minutes
    from attempts
    group by all
)
select t.*, s.day, s.billed_in
from (from tasks where moment >= $start and moment < $end) as t
asof join billed_stretches as s on t.moment >= s.start
