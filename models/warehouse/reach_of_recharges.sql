-- The days on which the re-charges differ with and without a load, and the kinds of fact that make lines.
with now as (select * exclude (load_id) from current_recharges()),
otherwise as (select * exclude (load_id) from current_recharges(without_load := $load_id))
select distinct kind, 'charges' as revised, starts as first_day, ends as last_day
from ((from now except from otherwise) union all (from otherwise except from now)),
    unnest(['allocations', 'requests']) as kinds (kind)
