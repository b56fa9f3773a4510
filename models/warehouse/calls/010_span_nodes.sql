-- One row per span of the changed traces. `node` is its newest stored row, and `parent` that of its parent, if stored.
-- A team's spans form a tree of their own, and never replace an admin's. An admin's span may lie below a team's, as a
-- gateway's does below its caller's. It takes labels from there unless an admin gave the trace to another team.
with keys as materialized (
    select trace_id, span_id, coalesce(sent_by[1], '') as sender, max(rowid) as node, min(rowid) as first_row,
        list(load_id) as loads
    from raw.spans
    semi join changed_traces using (trace_id)
    group by all
),
sent as materialized (
    from (from keys where sender <> '') anti join (from keys where sender = '') using (trace_id, span_id)
),
kept as not materialized (from keys where sender = '' union all from sent),
named_teams as (
    select trace_id, list(distinct name_key(team)) as teams
    from raw.spans
    semi join sent using (trace_id)
    where sent_by is null and team is not null
    group by all
),
callers as (
    select s.trace_id, s.span_id, '' as sender, first.node, coalesce(list_has_all(s.sent_by, teams), true) as gives_labels
    from (select arg_min(node, first_row) as node from sent group by trace_id, span_id) as first
    join raw.spans as s on s.rowid = first.node
    left join named_teams using (trace_id)
)
select own.node, coalesce(above.node, caller.node) as parent, own.loads, own.sender, s.trace_id, s.role,
    caller.node is not null as is_below_team, caller.gives_labels is not false as takes_labels,
    coalesce(s.role in ('call', 'gateway', 'engine'), false) as is_marked, s.evaluation is not null as is_evaluated,
    coalesce(s.input_tokens, 0) + coalesce(s.output_tokens, 0) as tokens,
    tokens > 0 or coalesce(s.cost, 0) <> 0 as has_usage,
    coalesce(s.team, s.sent_by[1]) as team, s.service, s.task_id, s.session_id, s.customer,
    if(s.role in ('tool', 'retrieval'), coalesce(s.step, s.tool, s.role), s.step) as step,
    if(s.role in ('tool', 'retrieval'), s.span_id, null) as step_id,
    s.handled_as is not distinct from 'health_check' as is_health_check
from kept as own
join raw.spans as s on s.rowid = own.node
left join kept as above on above.trace_id = s.trace_id and above.span_id = s.parent_id and above.sender = own.sender
left join callers as caller on caller.trace_id = s.trace_id and caller.span_id = s.parent_id and caller.sender = own.sender
