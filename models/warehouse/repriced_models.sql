-- The first model whose undated price a new load changes.
with prices as (
    select load_id, model, (name_key(model), service_tier, above_input_tokens) as key,
        (input_per_million, output_per_million, cached_input_per_million) as price
    from raw.rates
    where starts = $undated and model is not null
)
select model
from prices
window by_load as (partition by key order by load_id)
qualify load_id = $load_id
    and lag(load_id) over by_load < load_id and lag(price) over by_load is distinct from price
order by model
limit 1
