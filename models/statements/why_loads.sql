with bounds as (
    select $day::timestamp at time zone $timezone at time zone 'UTC' as start,
        ($day + 1)::timestamp at time zone $timezone at time zone 'UTC' as "end"
)
select id, kind, source, name, rows, replaced, first_at, last_at, covers_from, covers_to,
    loaded_at, loaded_by, undone_at, undone_by
from loads, bounds
where list_contains($billing::integer[], id)
    or (kind in ('requests', 'holds', 'metrics') and undone_at is null and first_at < "end" and last_at >= start)
    or id in (select load_id from recharge_parts where day = $day)
    or id in (select load_id from reservation_days where day = $day)
order by id
