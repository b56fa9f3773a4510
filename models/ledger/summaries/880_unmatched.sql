-- One row per day and name that fits no billed pod, or several: `usage_unmatched` with the services' aliases applied.
-- publish: by month, visible to admins
-- needs: published_usage_unmatched
select day, kind, name, fits, sum(records)::bigint as records, cluster, namespace, names_pod, service_of(u.service) as service
from published_usage_unmatched as u
where day between $first_day and $last_day
group by all
