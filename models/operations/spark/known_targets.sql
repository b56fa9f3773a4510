-- One row a target that the logs name.
select *, hash(cluster, namespace, pod, workload, model) as target from named_in_logs
