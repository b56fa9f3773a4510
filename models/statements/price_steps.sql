select cluster, max(billed_in) as billed_in, sum(time) as time,
    sum(shared_gpus) as shared_gpus, sum(rates) as rates, sum(currency) as currency
from price_steps
where in_period(day)
group by cluster
