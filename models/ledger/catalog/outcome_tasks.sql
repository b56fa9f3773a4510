-- The daily counts of tasks, with why any are left out of the figure: they finished outside the windows billed
-- for the clusters that the service runs in, or on a day that no load of outcomes covers. Until the first
-- bill is loaded there is no figure to protect, so the counts are shown.
-- publish: whole, visible by service
with homes as (select service, list(distinct cluster) as clusters from outcome_payers, unnest(clusters) as c(cluster) group by all)
select o.* exclude (billed_in),
    case
        when not list_has_any(o.billed_in, coalesce(h.clusters, o.billed_in))
            and exists (from raw.loads where kind = 'allocations' and undone_at is null) then 'unbilled'
        when c.day is null then 'uncovered'
    end as left_out
from published_outcomes_daily as o
left join homes as h using (service)
left join outcome_coverage as c using (service, day)
