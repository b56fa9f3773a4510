-- The UTC dates on which a load of this kind replaced something.
select distinct unnest(generate_series(first_at::date, last_at::date, interval 1 day)) as start,
    start + interval 1 day as "end"
from raw.loads
where kind = $kind and replaced > 0 and undone_at is null and not is_compacted
order by start
