-- One row per workload window, first payer and kind of counts: its tokens, the `split` that was used, the share of the
-- window that was `recorded`, and the payer's share under each split.
-- publish: by day, visible by team
-- needs: published_usage_tokens
select u.* replace (payer_of(u.team, u.service, o.owner) as team, coalesce(service_of(u.service), o.service) as service)
from published_usage_tokens as u
join workload_owners as o using (workload, window_start)
where u.day between $first_day and $last_day
