-- The lines come as a JSON list, with money written as text so that it stays exact.
insert into raw.statement_lines
select $id, position, l ->> 'team_key', l ->> 'team', l ->> 'cost_center', l ->> 'gl_account', l ->> 'heading',
    l ->> 'cluster', l ->> 'service', l ->> 'workload', l ->> 'state', l ->> 'corrects', l ->> 'corrects_team',
    l ->> 'gpu_hours', l ->> 'amount', l ->> 'department', l ->> 'labels',
    l ->> 'note', l ->> 'quantity', l ->> 'unit', l ->> 'clusters'
from unnest($lines::json::json[]) with ordinality as lines (l, position)
