-- The months that the surviving loads after a revision bear on.
with loaded as (
    select r.* from raw.revisions as r join raw.loads as l on l.id = r.load_id
    where l.undone_at is null and r.revision > $revision
)
select strftime(day_of(start, $timezone), '%Y-%m') as month from loaded where start is not null
union
select month from raw.invoices semi join loaded using (load_id)
