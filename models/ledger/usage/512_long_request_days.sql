-- One row per day on which a record that lasts over a day is in flight. With none, the next step reads no request.
-- needs: raw.requests
select distinct d.*
from raw.requests as r
join days as d on r.start < d.day_end and r."end" > d.day_start
where r.start <= $end and r."end" >= $start and micros(r.start, r."end") > 86400e6
