-- The same calls with their payer, and their cost: as stated, else their tokens at the model's rate.
-- Without `is_priced` the cost is only the part that is known, which may be nothing.
-- view
-- needs: api_calls
with exchange as materialized (
    select *, exchange_rate(currency, day, $currency) as worth
    from (select distinct day, coalesce(currency, $stored_currency) as currency from api_calls where cost <> 0)
    where upper(currency) <> $currency
)
select c.day, c.window_start, c.window_end, a.cluster, c.model as workload,
    n.payer as team, n.service_key as service, n.rule, c.task_id, c.started_at, c.call, c.customer,
    c.is_sampled is true as is_sampled, c.requests, c.completed, c.input_tokens, c.cached_input_tokens, c.output_tokens,
    c.has_cost or (
        p.selector is not null and (c.has_input or c.has_output)
        and if(c.has_input, c.input_tokens = 0 or p.input_price is not null, coalesce(p.input_price, 0) = 0)
        and if(c.has_output, c.output_tokens = 0 or p.output_price is not null, coalesce(p.output_price, 0) = 0)
    ) as is_priced,
    case when not c.has_cost and p.tied_with is not null then p.selector || ' and ' || p.tied_with end as tied_rates,
    case
        when c.has_cost then coalesce(money(c.cost * x.worth), money(c.cost))
        else money((
            coalesce((c.input_tokens - c.cached_input_tokens - coalesce(c.cache_write_tokens, 0)) * p.input_price, 0)
            + coalesce(c.cache_write_tokens * p.cache_write_price, 0)
            + coalesce(c.cached_input_tokens * p.cached_price, 0) + coalesce(c.output_tokens * p.output_price, 0)
        ) / 1e6)
    end as cost
from api_calls as c
join api_payers as n on n.day = c.day
    and n.naming = hash(c.team, c.service, c.cluster, c.namespace, c.pod, c.is_health_check)
join api_clusters as a on a.day = c.day and a.model = c.model and a.provider is not distinct from c.provider
left join api_prices as p on p.day = c.day and p.price_key = c.price_key
left join exchange as x on x.day = c.day and x.currency = coalesce(c.currency, $stored_currency)
