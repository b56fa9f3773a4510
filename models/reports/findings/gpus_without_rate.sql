select 'info' as severity, cost, concat_ws('/', cluster, gpu_model) as subject,
    format('No rate matches {} in {} {}, so OpenCost''s price is used.',
        coalesce(gpu_model, 'the GPUs of unknown model'), cluster, days) as message,
    'If that is not what you pay, load a rate for them, or check the selectors of the rate that should apply.' as fix
from cases_of('bill_findings', 'no_rate')
