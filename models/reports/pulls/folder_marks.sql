-- One row per load of a drop folder, the oldest first. One that a failed build undid is left out, to be tried again.
select cursor, undone_at is not null as is_undone
from loads
where source = $source and cursor is not null and undone_by is distinct from $build_failed
order by id
