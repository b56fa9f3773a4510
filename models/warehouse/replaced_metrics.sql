select count(*) as replaced
from (from raw.metrics where load_id = $load_id) as new
semi join (from raw.metrics where load_id < $load_id and time between $first_at and $last_at) as old
    on old.time = new.time and old.pod = new.pod and old.name = new.name
    and hash(old.cluster, old.namespace, old.series, old.le) = hash(new.cluster, new.namespace, new.series, new.le)
