-- Newer OpenCost clamps negative idle at zero, and Kubecost has billed GPU idle where there were no GPUs.
select 'warning' as severity, cluster as subject, sum(billed_idle_gpu_cost - derived_idle_gpu_cost) as cost,
    format('In {}, OpenCost''s idle GPU cost is {:.2f} {}, but its nodes less their pods give {:.2f}.',
        cluster, sum(billed_idle_gpu_cost)::double, day_range(min(day), max(day)), sum(derived_idle_gpu_cost)::double) as message,
    'The ledger follows the idle rows. Check OpenCost''s GPU prices and counts, and compare with the invoice.' as fix
from idle_checks
where abs(billed_idle_gpu_cost - derived_idle_gpu_cost) > greatest(0.05 * node_gpu_cost, 0.01)
    and in_period(day) and picked('clusters', cluster)
group by cluster
