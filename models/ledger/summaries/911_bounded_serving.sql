-- One row per day and workload whose serving time came from a counter of busy time, with the cost of that time.
-- publish: by month, visible by workload
-- needs: published_serving_sources
select day, cluster, workload, money(sum(money(replica_cost * (busy_micros / life_micros)))) as cost
from priced
where is_bound and evidence = 'metrics' and busy_micros > 0 and life_micros > 0
group by all
