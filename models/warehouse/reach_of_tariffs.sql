-- The days on which the tariffs differ with and without a load.
with now as (select * exclude (load_id) from current_tariffs()),
otherwise as (select * exclude (load_id) from current_tariffs(without_load := $load_id)),
added as (from now except from otherwise),
removed as (from otherwise except from now)
select distinct 'allocations' as kind, 'charges' as revised, starts as first_day, ends as last_day
from (from added union all from removed)
