select distinct month from raw.invoices where list_contains($load_ids, load_id) order by month
