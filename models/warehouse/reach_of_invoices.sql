-- The months of a load's invoices for hosted APIs, since calls go by the name on their provider's invoice.
select distinct 'requests' as kind, 'requests' as revised, (month || '-01')::date as first_day, last_day(first_day) as last_day
from raw.invoices
where load_id = $load_id and is_api(cluster)
