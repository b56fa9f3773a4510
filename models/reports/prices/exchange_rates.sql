select month, currency, rate, load_id from exchange_rates order by month desc, currency
