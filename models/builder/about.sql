select *, (select coalesce(max(revision), 0) from raw.revisions) as revision,
    (select coalesce(sum(rows), 0) from raw.loads where undone_at is null) as rows
from raw.about
