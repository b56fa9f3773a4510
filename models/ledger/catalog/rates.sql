-- One row per rate in force, for a GPU-hour or for a model's tokens, in its own currency.
-- publish: whole, visible to admins
-- needs: raw.rates
select * exclude (selectors)
    replace (nullif(ends, date '9999-01-01') as ends, coalesce(currency, $stored_currency) as currency)
from current_rates()
