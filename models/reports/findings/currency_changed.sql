-- A statement that was closed in one currency, from a bill that is now read as another.
select 'warning' as severity, month as subject, null::double as cost,
    format('{} was closed in {}, but reports now read that month''s bill as {}.',
        month, terms ->> 'currency', $stored_currency) as message,
    format('If the bill was in {0}, set original_currency = "{0}" and load an exchange rate. Otherwise reopen the month.',
        terms ->> 'currency') as fix
from statements as s
where reopened_at is null and (terms ->> 'currency') <> $currency and $stored_currency = $currency
    and in_period(last_day((month || '-01')::date))
    and exists (
        from billed_windows as b
        anti join price_steps as p on p.day = b.day and p.cluster = b.cluster and p.billed_in <> $currency
        where strftime(b.day, '%Y-%m') = s.month and picked('clusters', b.cluster)
    )
