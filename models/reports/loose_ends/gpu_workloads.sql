select workload from pods group by workload having sum(gpu_hours) > 0 order by sum(cost) desc, workload
