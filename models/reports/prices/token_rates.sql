select starts, ends, model, input_per_million, cached_input_per_million, output_per_million, currency
from rates
where model is not null
order by starts desc, model
