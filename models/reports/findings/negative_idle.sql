select 'warning' as severity, cluster as subject, cost,
    format('OpenCost reports negative idle in {} {}: its pods cost more than its nodes. '
        || 'The sign is kept, so it lowers the teams'' shares.', cluster, days) as message,
    'Check OpenCost''s node prices, and whether GPUs are shared by time slicing.' as fix
from cases_of('bill_findings', 'negative_idle')
