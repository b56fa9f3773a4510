-- The end of the latest period that a source has stored.
select max(covers_to) as position from loads where source = $source and is_pull and undone_at is null
