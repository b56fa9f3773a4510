select arg_max(cursor, id) as cursor from loads where source = $source and undone_at is null
