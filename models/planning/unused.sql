-- One row a GPU workload that only stood by on each of the period's $days days, with no request or token counted.
-- Any other state, unmeasured time included, means that it may be in use.
select workload, sum(cost) as cost
from ledger_daily
where in_period(day) and workload is not null and workload not in (
    select workload from serving_daily where in_period(day) and (requests > 0 or input_tokens > 0 or output_tokens > 0)
)
group by workload
having bool_and(state in ('standby', 'cold_start')) and sum(gpu_hours) > 0 and count(distinct day) = $days
