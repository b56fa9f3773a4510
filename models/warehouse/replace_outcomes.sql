-- Replaces the outcomes of the changed traces: one for each task and evaluation name.
create or replace temp table changed_tasks as
select task_id, finished_at from raw.outcomes where trace_id in (from changed_traces)
union all
select task_id, null from evaluations where is_placed;

delete from raw.outcomes where trace_id in (from changed_traces);

insert into raw.outcomes by name
with times as (
    select s.trace_id, coalesce(t.task_id, s.trace_id) as task_id, min(s.start) as started_at, max(s."end") as finished_at
    from span_tree as t
    join raw.spans as s on s.rowid = t.node
    where s.trace_id in (select trace_id from evaluations) and coalesce(s.role, '') not like '%evaluation'
    group by all
)
select load_id, trace_id, sent_by, service, task_id, customer, evaluation as grader, verdict, score, recorded_at,
    started_at, coalesce(finished_at, recorded_at) as finished_at
from evaluations
left join times using (trace_id, task_id)
where is_placed
-- An admin's wins, then the whole trace's over one call's, a person's over a program's, and the latest.
qualify row_number() over (
    partition by trace_id, task_id, name_key(evaluation)
    order by sent_by is null desc, is_of_whole desc, is_by_person desc, recorded_at desc, span_id
) = 1;

insert into raw.uncounted_spans by name
select trace_id, span_id, recorded_at as start, 'evaluation' as reason, service from evaluations where not is_placed;

-- As for a load of outcomes, the revision spans every record of the tasks.
insert into raw.revisions
select (select max(revision) from raw.revisions), coalesce(load_id, $load_id), 'outcomes', min(moment), max(moment), count(load_id)
from (
    select coalesce(finished_at, started_at) as moment, if(trace_id is null, null, load_id) as load_id
    from raw.outcomes semi join changed_tasks using (task_id)
    union all
    select finished_at, null from changed_tasks where finished_at is not null
)
group by moment::date, load_id;

drop table changed_tasks
