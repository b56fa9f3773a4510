select cluster, sum(cost) as cost
from (
    select cluster, cost from bill_windows where in_period(day)
    union all select cluster, cost from boundary_lines where month = $month
)
group by cluster
