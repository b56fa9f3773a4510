-- Runs on Spark. One row per day and target that the logs name.
select distinct cluster, namespace, pod, workload, model, day
from (select *, unnest(generate_series(first_day, last_day)) as day from logs where provider is null) as days
