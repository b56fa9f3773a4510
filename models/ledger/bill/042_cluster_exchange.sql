-- One row a billed day and cluster with a currency of its own: what one unit of that is worth in the home's.
select day, b.cluster, c.currency as billed_in, exchange_rate(c.currency, day, $currency) as exchange
from (select distinct day, cluster from listed_windows) as b
join cluster_currencies as c on c.cluster = name_key(b.cluster)
