-- The same by the hour, without the tasks. These are a provider's bill.
-- publish: by month, visible to admins
-- needs: api_calls
select day, window_start, window_end, cluster, workload, team, service, rule, is_priced, is_sampled, tied_rates,
    input_tokens is not null as has_tokens, sum(requests)::bigint as requests, sum(completed)::bigint as completed,
    sum(input_tokens)::bigint as input_tokens, sum(cached_input_tokens)::bigint as cached_input_tokens,
    sum(output_tokens)::bigint as output_tokens, money(sum(cost)) as cost
from api_costs
group by all
