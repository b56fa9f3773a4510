select cluster, sum(cost) as cost from bill_windows where in_period(day) group by cluster
