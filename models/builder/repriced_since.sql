-- A row, if a load or an undo after a revision bears on a compacted stretch of time, as only a dated fact can.
select 1
from raw.revisions as r
join raw.loads as l on l.id = r.load_id
where r.revision > $revision and l.kind <> r.kind and r.start < $end and r."end" >= $start
limit 1
