insert into raw.statements (id, month, closed_at, closed_by, is_forced, digest, terms, settings, bridge)
select greatest(last_statement_id, (select max(id) from raw.statements)) + 1,
    $month, $now, $actor, $is_forced, $digest, $terms, $settings, $bridge
from raw.about
returning id
