-- One row per day and kind of call that a rate must price, with its prices a million in the home's currency.
-- `tied_with` is another rate that fits as well, and differs.
-- needs: api_calls
with used as materialized (
    select distinct day, price_key, provider, model, response_model, tier, long_prompt
    from api_calls
    where not has_cost and (has_input or has_output)
),
fitting as materialized (
    select m.price_key, r.model as selector, r.starts, r.ends, r.currency,
        not fits(r.model, m.model) and not fits(r.model, m.response_model) as is_providers,
        -- A pattern that fits the model asked for as well says nothing about the one that answered.
        prices_model(r.model, m.provider, m.response_model)
            and not (contains(r.model, '*') and prices_model(r.model, m.provider, m.model)) as is_of_response,
        (is_of_response or m.response_model is null, r.service_tier is not null, coalesce(r.above_input_tokens, -1)) as fit,
        [
            r.input_per_million, coalesce(r.cached_input_per_million, r.input_per_million),
            -- Anthropic charges twice the input price for a cache that lasts an hour.
            if(m.tier = 'cache-1h' and r.service_tier is null, 2 * r.input_per_million,
                coalesce(r.cache_write_per_million, r.input_per_million)),
            r.output_per_million
        ] as prices
    from (select distinct * exclude (day) from used) as m
    join current_rates() as r on r.model is not null
        and (prices_model(r.model, m.provider, m.model) or prices_model(r.model, m.provider, m.response_model))
        and fits(r.service_tier, m.tier) and (r.above_input_tokens is null or r.above_input_tokens <= m.long_prompt)
),
chosen as materialized (
    select u.day, u.price_key, f.selector, f.currency, f.prices,
        case
            when lead((fit, starts, is_providers)) over best = (fit, starts, is_providers)
                and lead((prices, currency)) over best is distinct from (prices, currency) then lead(selector) over best
        end as tied_with
    from used as u
    join fitting as f on f.price_key = u.price_key and u.day between starts and ends
    window best as (
        partition by u.day, u.price_key
        order by fit desc, starts desc, is_providers desc, len(replace(selector, '*', '')) desc, len(selector), selector
    )
    qualify row_number() over best = 1
)
select day, price_key, selector, tied_with, prices[1] * worth as input_price, prices[2] * worth as cached_price,
    prices[3] * worth as cache_write_price, prices[4] * worth as output_price
from (select *, exchange_rate(coalesce(currency, $stored_currency), day, $currency) as worth from chosen)
