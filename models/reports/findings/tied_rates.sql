select 'warning' as severity, cost, concat_ws('/', cluster, gpu_model) as subject,
    format('Rates with the same number of selectors and the same start give {} in {} different prices {}. '
        || 'The one with the longest selectors was used.',
        coalesce(gpu_model, 'the GPUs'), cluster, days) as message,
    'Add a selector to the rate that should win, or give it a later start.' as fix
from cases_of('bill_findings', 'tied_rates')
