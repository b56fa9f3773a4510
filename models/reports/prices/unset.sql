-- One row per cluster and GPU model that still needs a price. A closed month has been charged, and asks nothing.
-- `has_later_rate`: an answer must end, or it might take the place of a rate that starts later.
select cluster, gpu_model, max(price) as opencost_price, max(currency) as currency, min(day) as first_day, max(day) as last_day,
    max(day) < coalesce((select max(starts) from rates where gpu_hourly is not null), max(day)) as has_later_rate
from unset_prices
where in_period(day) and picked('clusters', cluster)
    and strftime(day, '%Y-%m') not in (select month from statements where reopened_at is null)
group by cluster, gpu_model
order by cluster, gpu_model
