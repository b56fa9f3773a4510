-- One row per kind and period that a source has stored, with the digest of its newest load,
-- unless a file has since replaced part of the bill in that time.
with surviving as (from loads where undone_at is null),
newest as (
    from surviving
    where source = $source and is_pull and (covers_to is null or covers_to > $since)
    qualify id = max(id) over (partition by kind, covers_from, covers_to)
)
select kind, covers_from, covers_to, digest
from newest
anti join (from surviving where source <> $source and replaced > 0 and kind in ('allocations', 'assets')) as later
    on later.id > newest.id and later.kind = newest.kind and not later.is_pull
    and later.first_at < newest.last_at and later.last_at > newest.first_at
