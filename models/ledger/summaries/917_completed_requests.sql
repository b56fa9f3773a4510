-- `usage_requests` with each row's first payer.
-- publish: by month, visible to admins
-- needs: published_usage_requests
select u.* replace (payer_of(u.team, u.service, o.owner) as team, coalesce(service_of(u.service), o.service) as service)
from published_usage_requests as u
join (from workload_owners where window_start is null) as o using (day, workload)
