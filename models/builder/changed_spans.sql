-- What changed after a revision, with stretches less than a day apart joined.
with padded as (
    select 0 as key, start, "end" + interval 1 day as "end"
    from raw.revisions
    where revision > $revision and list_contains($kinds, kind) and start is not null
)
select start, "end" - interval 1 day as "end" from joined_spans('padded')
