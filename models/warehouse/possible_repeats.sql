-- The loads that may be of the same file as one with another digest.
with standing as (from raw.loads where kind = $kind and source = $source and undone_at is null)
select id, name, digest, rows, is_compacted
from standing
where split_part(digest, ':', 1) in ($data, 'unknown') and not exists (from standing where digest = $digest)
order by id desc
