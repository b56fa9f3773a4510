-- The earliest money in another currency that no exchange rate converts, among the loads from `since_load` on.
with foreign_money as (
    select load_id, currency, (month || '-01')::date as day from current_invoices()
    union all
    -- A rate may start long before the data that it prices, so any exchange rate will do for now.
    select null, currency, ends from current_rates()
    union all
    select null, currency, ends from current_tariffs()
    union all
    select load_id, upper(currency), day_of(min(start), $timezone)
    from raw.requests
    where upper(currency) <> $currency and cost <> 0 and coalesce(provider, fallback_provider) is not null
        and load_id >= $since_load
    group by load_id, upper(currency)
    union all
    select null, currency, first_day from raw.compacted_currencies
    union all
    select load_id, c.currency, day_of(min(window_start), $timezone)
    from raw.allocations as a
    join (select unnest($clusters::varchar[]) as cluster, unnest($currencies::varchar[]) as currency) as c
        on c.cluster = name_key(a.cluster)
    where load_id >= $since_load
    group by load_id, c.currency
)
select m.currency, m.day
from foreign_money as m
anti join current_exchange_rates() as x on x.home_currency = $currency and x.currency = m.currency and x.starts <= m.day
where m.currency <> $currency and coalesce(m.load_id >= $since_load, $has_rates)
order by m.day
limit 1
