-- What changed after a revision, with stretches less than a day apart joined.
-- A file's samples can end a `load` hold that began two hours before them.
with padded as (
    select 0 as key, "end" + interval 1 day as "end",
        start - to_hours(if(kind = 'metrics' and load_id in (select id from raw.loads where not is_pull), 2, 0)) as start
    from raw.revisions
    where revision > $revision and list_contains($kinds, kind) and start is not null
)
select start, "end" - interval 1 day as "end" from joined_spans('padded')
