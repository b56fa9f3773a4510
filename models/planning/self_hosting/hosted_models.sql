-- One row per hosted model that was called: what a million tokens cost there, and the services that use it most.
with calls as (from api_daily where in_period(day) and not is_health_check),
uses as (
    select cluster, workload, service, sum(cost) as spent
    from calls
    group by cluster, workload, service
    qualify row_number() over (partition by service order by spent desc, cluster, workload) = 1
),
prices as (
    select cluster, workload, sum(cost) filter (is_priced and has_tokens) as priced,
        sum(input_tokens) filter (is_priced and has_tokens) as input,
        nullif(input + coalesce(sum(output_tokens) filter (is_priced and has_tokens), 0), 0) as tokens
    from calls
    group by all
)
select cluster[5:] || '/' || workload as name, 1e6 * priced / tokens as per_million_tokens,
    input / tokens as input_share,
    coalesce(list(service order by service) filter (service is not null), []) as services
from prices
left join uses using (cluster, workload)
group by all
order by name
