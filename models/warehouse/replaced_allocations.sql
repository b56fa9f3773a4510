-- Stored rows that were in force before this load and are not after it.
select
    (select coalesce(sum(rows), 0) from current_windows($first_at, $last_at, before_load := $load_id))
    - (select coalesce(sum(rows), 0) from current_windows($first_at, $last_at) where load_id < $load_id)
    as replaced
