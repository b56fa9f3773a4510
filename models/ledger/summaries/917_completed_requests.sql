-- `usage_requests` with each row's first payer.
-- publish: by month, visible to admins
-- needs: published_usage_requests
with owners as (
    select day, workload, arg_max(owner, (cost, owner)) as owner, arg_max(service, (cost, service)) as service
    from priced
    group by all
)
select u.* replace (payer_of(u.team, u.service, o.owner) as team, coalesce(service_of(u.service), o.service) as service)
from published_usage_requests as u
join owners as o using (day, workload)
