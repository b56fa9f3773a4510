-- One row per hold that was loaded. A derived one yields to a declared one of its kind that it overlaps.
-- The ids that a team sends are its own, so its holds replace, and displace, nobody else's.
-- needs: raw.holds
with nearby as (select rowid as position, * from raw.holds where start <= $end and "end" >= $start),
newest as materialized (
    select * exclude (position) replace (coalesce(derived, false) as derived)
    from nearby as h
    anti join raw.holds as later on later.hold_id = h.hold_id and later.pod = h.pod
        and (later.load_id > h.load_id or (later.load_id = h.load_id and later.rowid > h.position))
        and (later.sent_by[1] is not distinct from h.sent_by[1]
            or (later.sent_by is null and may_be_senders(h.sent_by, h.service, later.team, later.service)))
)
select if(sent_by is null, hash(hold_id, pod), hash(hold_id, pod, sent_by[1])) as hold, h.*
from newest as h
anti join (from newest where not derived) as declared
    on h.derived and declared.pod = h.pod and declared.kind = h.kind
    and coalesce(declared.namespace = h.namespace, true) and coalesce(declared.cluster = h.cluster, true)
    and declared.start < h."end" and declared."end" > h.start
    and (declared.sent_by is null or may_be_senders(declared.sent_by, declared.service, h.team, h.service))
