-- The source of a bill that left the settings before this one began, and where it stopped.
with bills as (from loads where kind = 'allocations' and is_pull and undone_at is null)
select source, max(covers_to) as position
from bills
where not list_contains($configured::varchar[], source) and split_part(source, ':', 1) = split_part($source, ':', 1)
group by source
having max(id) < coalesce((select min(id) from bills where source = $source), max(id) + 1)
order by position desc
limit 1
