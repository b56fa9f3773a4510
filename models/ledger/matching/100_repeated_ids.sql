-- The request ids that have more than one record.
-- needs: raw.requests
select request_id
from raw.requests
where start <= $end and "end" >= $start
group by request_id
having count(*) > 1
union
select unnest([own_id, request_id]) from logged_spans
