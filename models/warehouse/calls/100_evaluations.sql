-- One row per evaluation of a task. Those of a tool or a retrieval judge only that step.
-- The judged span says whose it is, since the judge may be another service. `is_placed`: it can become an outcome.
select s.load_id, s.trace_id, s.span_id, s.sent_by, s.evaluation, s.verdict, s.score, s.is_by_person,
    s."end" as recorded_at,
    coalesce(judged.service, own.service) as service, coalesce(judged.customer, own.customer) as customer,
    coalesce(judged.task_id, own.task_id, if(judged.node is null, null, s.trace_id)) as task_id,
    s.role is not distinct from 'trace_evaluation' or coalesce(judged.depth, 1) = 1 as is_of_whole,
    coalesce(judged.service, own.service) is not null and (judged.node is not null or own.task_id is not null)
        and (s.verdict is not null or s.score is not null) as is_placed
from (from span_nodes where is_evaluated) as n
join raw.spans as s on s.rowid = n.node
join span_tree as own using (node)
left join span_tree as judged on judged.node = if(n.role like '%evaluation', n.parent, n.node)
where s.role = 'trace_evaluation' or judged.step_id is null
