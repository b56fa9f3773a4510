-- One row per pair of tariffs that claim the same day of one workload, of which a load brought one.
select a.workload as one, b.workload as other, a.starts, b.starts as later, least(a.load_id, b.load_id) as first_load
from current_tariffs() as a
join current_tariffs() as b on (a.starts, a.workload) < (b.starts, b.workload)
    and (names_workload(a.workload, b.workload) or names_workload(b.workload, a.workload))
where $load_id in (a.load_id, b.load_id) and b.starts <= if(a.workload = b.workload, a.given_end, a.ends)
order by all
