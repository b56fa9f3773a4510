-- One row per load, oldest first: the newest `last` of those whose id, kind, source, name or author has `search`.
select *
from (
    select id, kind, source, name, rows, replaced, first_at, last_at, covers_from, covers_to,
        loaded_at, loaded_by, undone_at, undone_by
    from loads
    where (undone_at is null or $with_undone)
        and ($search = '' or id::varchar = $search
            or contains(lower(concat_ws(' ', kind, source, name, loaded_by)), lower($search)))
    order by id desc
    limit $last
)
order by id
