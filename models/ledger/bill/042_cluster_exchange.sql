-- One row per billed day and cluster whose bill is in another currency: what one unit of that is worth in the home's.
select *, exchange_rate(billed_in, day, $currency) as exchange
from (
    select day, b.cluster, coalesce(c.currency, $stored_currency) as billed_in
    from (select distinct day, cluster from listed_windows) as b
    left join cluster_currencies as c on c.cluster = name_key(b.cluster)
    where billed_in <> $currency
)
