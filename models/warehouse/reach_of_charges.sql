-- The days on which the re-charges, tariffs or reservations differ with and without a load, and the kinds that make lines.
with now as (select * exclude (load_id) from current_{kind}()),
otherwise as (select * exclude (load_id) from current_{kind}(without_load := $load_id))
select distinct kind, 'charges' as revised, starts as first_day, ends as last_day
from ((from now except from otherwise) union all (from otherwise except from now)),
    unnest(['allocations', 'requests']) as kinds (kind)
