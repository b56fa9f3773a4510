select 'warning' as severity, sum(cost) as cost, concat_ws('/', cluster, gpu_model) as subject,
    format('Rates with the same number of selectors and the same start give {} in {} different prices {}. '
        || 'The one with the longest selectors was used.',
        coalesce(gpu_model, 'the GPUs'), cluster, day_range(min(day), max(day))) as message,
    'Add a selector to the rate that should win, or give it a later start.' as fix
from bill_findings
where finding = 'tied_rates' and in_period(day) and picked('clusters', cluster)
group by cluster, gpu_model
