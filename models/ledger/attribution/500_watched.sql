-- The workloads whose cost may need dividing: those with GPUs, and those with usage.
-- The rest, most of a cluster's pods, go straight to the ledger as `general`.
with pods as (from published_pods where day between $first_read_day and $last_read_day)
select workload from pods where gpu_hours <> 0 or gpu_cost <> 0
union
select workload from pods semi join published_usage_pods using (day, cluster, namespace, pod)
