-- One row a hold that was loaded. A derived one yields to a declared one of its kind that it overlaps.
with nearby as (select rowid as position, * from raw.holds where start <= $end and "end" >= $start),
newest as materialized (
    select * exclude (position) replace (coalesce(derived, false) as derived)
    from nearby as h
    anti join raw.holds as later on later.hold_id = h.hold_id and later.pod = h.pod
        and (later.load_id > h.load_id or (later.load_id = h.load_id and later.rowid > h.position))
)
select hash(hold_id, pod) as hold, h.*
from newest as h
anti join (from newest where not derived) as declared
    on h.derived and declared.pod = h.pod and declared.kind = h.kind
    and coalesce(declared.namespace = h.namespace, true) and coalesce(declared.cluster = h.cluster, true)
    and declared.start < h."end" and declared."end" > h.start
