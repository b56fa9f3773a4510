-- A misspelt name would leave the real cluster's money unconverted.
select 'warning' as severity, c.cluster as subject, null::double as cost,
    format('The settings price a cluster {} in {}, but no bill names it, so nothing is converted.', c.cluster, c.currency)
        as message,
    format('Spell it <how> as the bill does, which has {}.', some_of((select list(distinct cluster) from billed_windows)))
        as fix, 'clusters.NAME' as setting
from cluster_currencies as c
anti join billed_windows as b on name_key(b.cluster) = c.cluster
where exists (from billed_windows) and picked('clusters', c.cluster)
