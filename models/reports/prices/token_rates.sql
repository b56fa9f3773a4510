select starts, ends, model, service_tier, above_input_tokens, input_per_million, cached_input_per_million,
    cache_write_per_million, output_per_million, currency
from rates
where model is not null
order by starts desc, model, service_tier nulls first, above_input_tokens nulls first
