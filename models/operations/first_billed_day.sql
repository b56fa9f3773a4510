select min(day) as day from workload_names
