-- One row per cluster: how much of the period has a bill. Hosted APIs have no unbilled hours, so each has
-- every day on which calls to any were being recorded.
with billed as (from billed_time where in_period(day) and picked('clusters', cluster)),
api_days as (
    select distinct day, micros(day::timestamp at time zone $timezone, (day + 1)::timestamp at time zone $timezone) as length
    from billed
    where is_api(cluster)
)
select cluster, if(is_api(cluster), (select sum(length) from api_days), sum(micros(start, "end"))) / 1e6 as seconds
from billed
group by cluster
