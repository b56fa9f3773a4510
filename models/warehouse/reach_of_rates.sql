-- The days on which the rates differ with and without a load, and the kind of fact that they price.
with changed as (
    (from current_rates() except from current_rates(without_load := $load_id))
    union all
    (from current_rates(without_load := $load_id) except from current_rates())
)
select distinct if(model is null, 'allocations', 'requests') as kind,
    if(model is null, 'gpu_prices', 'api_prices') as revised, starts as first_day, ends as last_day
from changed
