-- The load that already holds this content, unless a later one has since replaced rows in its time.
select id, rows
from raw.loads as same
where kind = $kind and source = $source and digest = $digest and undone_at is null
    and covers_from is not distinct from $covers_from::timestamp
    and covers_to is not distinct from $covers_to::timestamp
    and not exists (
        from raw.loads as later
        where later.id > same.id and later.kind = same.kind and later.undone_at is null and later.replaced > 0
            and (
                later.kind not in ('allocations', 'assets', 'requests', 'metrics', 'card_parts', 'lives')
                or (later.first_at < same.last_at and later.last_at > same.first_at)
            )
    )
order by id desc
limit 1
