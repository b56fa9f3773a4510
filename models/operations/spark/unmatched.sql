-- Runs on Spark. One row per day, target that fits no pod or several, and service.
select t.day, t.name, t.fits, t.cluster, t.namespace, t.names_pod, r.service, count(*) as requests
from requests as r
join lost_targets as t on t.target = r.target and t.day = r.first_day
group by all
