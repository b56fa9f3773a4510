-- The days on which a load's exchange rates are the ones in force.
select distinct kind, if(kind = 'requests', 'api_prices', 'gpu_prices') as revised,
    starts as first_day, ends as last_day
from current_exchange_rates(), unnest(['allocations', 'requests']) as kinds (kind)
where load_id = $load_id
