-- One row a day, provider and model that a rate must price, with its prices a million in the home's currency.
-- `tied_with` is another rate that fits as well, and differs.
with used as (select distinct day, provider, model from api_calls where not has_cost and (has_input or has_output)),
fitting as materialized (
    select m.provider, m.model, r.model as selector, r.starts, r.ends, r.currency, not fits(r.model, m.model) as is_providers,
        [r.input_per_million, coalesce(r.cached_input_per_million, r.input_per_million), r.output_per_million] as prices
    from (select distinct provider, model from used) as m
    join current_rates() as r on r.model is not null
        -- Only a selector with a slash names a provider, or `*mini*` would fit all of Gemini.
        and (fits(r.model, m.model) or (contains(r.model, '/') and fits(r.model, m.provider || '/' || m.model)))
),
chosen as materialized (
    select u.*, f.selector, f.currency, f.prices,
        case
            when lead((starts, is_providers)) over best = (starts, is_providers)
                and lead((prices, currency)) over best is distinct from (prices, currency) then lead(selector) over best
        end as tied_with
    from used as u
    join fitting as f on f.model = u.model and f.provider is not distinct from u.provider and u.day between starts and ends
    window best as (
        partition by u.day, u.provider, u.model
        order by starts desc, is_providers desc, len(replace(selector, '*', '')) desc, len(selector), selector
    )
    qualify row_number() over best = 1
)
select day, provider, model, selector, tied_with,
    prices[1] * worth as input_price, prices[2] * worth as cached_price, prices[3] * worth as output_price
from (select *, exchange_rate(coalesce(currency, $stored_currency), day, $currency) as worth from chosen)
