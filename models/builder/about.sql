select *, (select coalesce(max(revision), 0) from raw.revisions) as revision from raw.about
