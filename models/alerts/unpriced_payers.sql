-- One row per team and service with GPUs whose price nobody set, and the days on which it had them.
select team, service, min(day) as first_day, max(day) as last_day
from ledger_daily
semi join unset_prices using (day, cluster)
where strftime(day, '%Y-%m') not in (select month from statements where reopened_at is null)
group by all
