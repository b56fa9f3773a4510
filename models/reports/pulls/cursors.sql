-- One row a surviving load that left a cursor, the newest first.
select cursor
from loads
where source = $source and undone_at is null and cursor is not null
order by id desc
limit $most
