-- One row a load, oldest first.
select id, kind, source, name, rows, replaced, first_at, last_at, covers_from, covers_to,
    loaded_at, loaded_by, undone_at, undone_by
from loads
where undone_at is null or $with_undone
order by id
