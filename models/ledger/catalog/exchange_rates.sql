-- One row per exchange rate: the home's currency for one unit, from that month until the next one that has a rate.
-- publish: whole, visible to admins
-- needs: raw.exchange_rates
select strftime(starts, '%Y-%m') as month, currency, rate, load_id
from current_exchange_rates()
where home_currency = $currency
