-- The days on which a load's exchange rates are the ones in force.
select distinct unnest(['allocations', 'requests']) as kind, starts as first_day, ends as last_day
from current_exchange_rates()
where load_id = $load_id
