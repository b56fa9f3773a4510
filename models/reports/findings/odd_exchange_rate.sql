with rates as (
    select *, lag(rate) over in_order as before, lead(month, 1, '9999-12') over in_order as until
    from exchange_rates
    window in_order as (partition by currency order by month)
)
select 'warning' as severity, currency || ' in ' || month as subject, null::double as cost,
    format('One {} is worth {:g} {} from {}, and was worth {:g} before.', currency, rate, $currency, month, before)
        as message,
    format('`rate` is the {} for one unit of the other currency. If it is wrong, undo load {}.',
        $currency, load_id) as fix
from rates
where rate / before not between 0.5 and 2
    and month <= coalesce(strftime(getvariable('last_day')::date, '%Y-%m'), month)
    and until > coalesce(strftime(getvariable('first_day')::date, '%Y-%m'), '')
