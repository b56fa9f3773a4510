-- Providers quote a token, a thousand or a million. The bounds hold only for currencies worth about a dollar.
-- A call with its own cost may be a picture, with next to no tokens, so a rate must be to blame.
with outliers as (
    select cluster, workload, sum(cost) as cost, list(distinct service) as services,
        (1e6 * sum(cost) / nullif(sum(input_tokens + coalesce(output_tokens, 0)), 0))::double as price
    from api_daily
    where is_priced and has_tokens and cost > 0 and in_view(day, cluster, team, service)
        and $currency in ('USD', 'EUR', 'GBP', 'CHF', 'CAD', 'AUD')
    group by day, cluster, workload
    having price not between 0.004 and 1000
)
select 'warning' as severity, workload as subject, sum(cost) as cost,
    format('Calls to {} cost {:g} {} a million tokens, which is implausible.',
        workload, max(price), $currency) as message,
    'Check that its rate is for a million tokens, and in the currency that it names.' as fix,
    'Its hosted calls have an implausible price.' as caveat,
    [workload] as workloads, list_distinct(flatten(list(outliers.services))) as services, true as is_about_price
from outliers
semi join rates as r
    on r.model is not null and (fits(r.model, workload) or fits(r.model, outliers.cluster[5:] || '/' || workload))
group by workload
