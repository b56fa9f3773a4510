-- One row per day and `load` hold for the time before a pod's containers first ran, in which it pulled its image or
-- fetched weights. It ends where any other `load` hold begins.
-- needs: published_lives
with starts as (
    select cluster, namespace, pod, start, coalesce(ran_at, "end") as until
    from published_lives
    where day between $first_read_day and $last_read_day and start < until and start <= $end and until >= $start
)
select hash(s.cluster, s.namespace, s.pod, s.start) as hold, strftime(s.start, 'start/%Y%m%dT%H%M%S') as hold_id,
    'load' as kind, true as derived, s.cluster, s.namespace, s.pod, s.start, least(s.until, min(other.start)) as "end"
from starts as s
left join (from loaded_holds union all by name from load_holds) as other
    on other.kind = 'load' and other.pod = s.pod and other.start < s.until and other."end" > s.start
    and coalesce(other.namespace = s.namespace, true) and coalesce(other.cluster = s.cluster, true)
group by s.cluster, s.namespace, s.pod, s.start, s.until
having s.start < least(s.until, min(other.start))
