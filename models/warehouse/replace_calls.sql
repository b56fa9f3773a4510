-- Replaces all that was derived from the changed traces.
create or replace temp table changed_loads as
select distinct unnest(loads) as load_id from span_nodes;

delete from raw.requests where trace_id in (from changed_traces);
delete from raw.steps where trace_id in (from changed_traces);
delete from raw.uncounted_spans where trace_id in (from changed_traces);

insert into raw.requests by name
select * exclude (call)
from derived_calls
where coalesce(pod, workload, model, provider, fallback_provider) is not null
order by start;

insert into raw.steps by name
select s.trace_id, t.step_id, s.start, s."end", t.role, t.step, s.status is not distinct from 'error' as has_failed,
    t.team, t.service, coalesce(t.task_id, s.trace_id) as task_id, t.session_id, t.customer
from span_tree as t
join raw.spans as s on s.rowid = t.node
where t.role in ('tool', 'retrieval')
order by s.start;

insert into raw.uncounted_spans by name from uncounted;

-- A load names the targets of every call that it holds a span of.
delete from raw.request_targets where load_id in (from changed_loads);
insert into raw.request_targets by name
select span_load as load_id, min(start) as start, max("end") as "end", count(*) as requests,
    cluster, namespace, pod, workload, model, provider, fallback_provider, bool_or(is_sampled) as is_sampled
from (
    select unnest(span_loads) as span_load, *
    from raw.requests
    where load_id >= (select min(load_id) from changed_loads) and trace_id is not null
)
join (from raw.loads where id in (from changed_loads)) on id = span_load
group by span_load, date_trunc(if(starts_with(source, 'push:'), 'hour', 'day'), start),
    cluster, namespace, pod, workload, model, provider, fallback_provider;

drop table changed_loads
