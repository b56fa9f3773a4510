-- One row per derived preemption hold that names the preempting pod, as namespace/pod, and that pod's team:
-- its owner in that day's bill, else its namespace's. With neither, or two, the moved job pays.
-- needs: holds
select h.hold,
    case count(distinct p.owner) when 1 then min(p.owner) when 0 then min(n.team) end as team
from holds as h
left join days as d on h.start >= d.day_start and h.start < d.day_end
left join published_pods as p on p.day = d.day and p.namespace || '/' || p.pod = h.caused_by
    and coalesce(h.cluster, p.cluster) = p.cluster
left join namespace_owners as n on n.namespace = split_part(h.caused_by, '/', 1)
where h.derived and h.kind = 'preemption' and h.caused_by like '%/%'
group by h.hold
