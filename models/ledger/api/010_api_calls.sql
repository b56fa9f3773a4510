-- One row per hour and kind of hosted call. `price_key` is the same for calls that the same rate must price.
-- needs: published_usage_api_calls
with limits as (
    select list(distinct above_input_tokens) as sizes from current_rates() where above_input_tokens is not null
)
select c.*, tier_key(service_tier) as tier,
    list_max(list_filter(sizes, lambda size: input_tokens > size * requests)) as long_prompt,
    hash(provider, model, response_model, tier, long_prompt) as price_key
from published_usage_api_calls as c, limits
where day between $first_day and $last_day
