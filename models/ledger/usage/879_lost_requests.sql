-- Their requests, by the place and the service that they name.
-- view
-- reused by: spark
select t.day, t.name, t.fits, count(*) as records, t.cluster, t.namespace, t.names_pod, r.service
from requests as r
join lost_targets as t using (target)
join days as d on d.day = t.day and r.start >= d.day_start and r.start < d.day_end
group by all
