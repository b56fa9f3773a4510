-- Changing `currency` converts nothing: money that names no currency is simply read in the new one.
select 'warning' as severity, month as subject, null::double as cost,
    format('{} was closed in {}, and the home is now in {}. Reports read that month''s bill as {}, unconverted.',
        month, terms ->> 'currency', $currency, $currency) as message,
    'Set currency back, or give each cluster its own under [clusters.NAME] and load exchange rates.' as fix
from statements as s
where reopened_at is null and (terms ->> 'currency') <> $currency and in_period(last_day((month || '-01')::date))
    and exists (
        from billed_windows as b
        anti join price_steps as p on p.day = b.day and p.cluster = b.cluster and p.billed_in <> $currency
        where strftime(b.day, '%Y-%m') = s.month and picked('clusters', b.cluster)
    )
