select * replace (nullif(ends, date '9999-01-01') as ends, coalesce(currency, $stored_currency) as currency)
from tariffs
order by starts desc, workload
