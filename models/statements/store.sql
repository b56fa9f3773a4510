insert into raw.statements (id, month, closed_at, closed_by, is_forced, digest, terms, settings, bridge)
select coalesce(max(id), 0) + 1, $month, $now, $actor, $is_forced, $digest, $terms, $settings, $bridge
from raw.statements
returning id
