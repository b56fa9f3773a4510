select 'info' as severity, sum(cost) as cost, concat_ws('/', cluster, gpu_model) as subject,
    format('No rate matches {} in {} {}, so OpenCost''s price is used.',
        coalesce(gpu_model, 'the GPUs of unknown model'), cluster, day_range(min(day), max(day))) as message,
    'If that is not what you pay, load a rate for them, or check the selectors of the rate that should apply.' as fix
from bill_findings
where finding = 'no_rate' and in_period(day) and picked('clusters', cluster)
group by cluster, gpu_model
