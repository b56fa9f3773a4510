select 'warning' as severity, cluster as subject, sum(cost) as cost,
    format('OpenCost reports negative idle in {} {}: its pods cost more than its nodes. '
        || 'The sign is kept, so it lowers the teams'' shares.', cluster, day_range(min(day), max(day))) as message,
    'Check OpenCost''s node prices, and whether GPUs are shared by time slicing.' as fix
from bill_findings
where finding = 'negative_idle' and in_period(day) and picked('clusters', cluster)
group by cluster
