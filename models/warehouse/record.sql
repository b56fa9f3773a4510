insert into raw.loads by name
select $load_id as id, $kind as kind, $source as source, $name as name, $digest as digest,
    $is_pull as is_pull, $covers_from as covers_from, $covers_to as covers_to, $first_at as first_at,
    $last_at as last_at, $cursor as cursor, $rows as rows, $replaced as replaced,
    $adds as adds, $is_partial as is_partial, $now as loaded_at, $actor as loaded_by
