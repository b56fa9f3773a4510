-- One row per billed day and name whose samples were not used: a pod that fits `none` or `several` of the
-- billed ones, or a metric that is in `no profile`.
-- publish: by month, visible to admins
-- needs: metric_origins
select day, cluster,
    case when signal is null then 'no profile' when fits = 0 then 'none' else 'several' end as fits,
    case when signal is null then name else pod end as name,
    sum(samples)::bigint as samples
from metric_origins
where samples > 0 and signal is distinct from 'schedule_active' and (signal is null or metric_origins.fits <> 1) and day in (select day from published_billed_windows)
group by all
