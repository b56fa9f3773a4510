-- How pods' labels spell teams and services.
-- publish: by month, visible to admins
select distinct d.day, unnest(['team', 'service']) as role,
    unnest([trim(n.owner_spelling), trim(n.service_spelling)]) as spelling
from (select distinct label_set, window_start, window_end from summed_pods) as p
join days as d on p.window_start < d.day_end and p.window_end > d.day_start
join pod_names as n using (label_set)
