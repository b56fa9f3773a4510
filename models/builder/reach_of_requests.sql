-- A request that crosses an end may merge with a record on the other side.
select
    (select least(min(start), $start) from raw.requests where start < $start and "end" >= $start) as start,
    (select greatest(max("end"), $end) from raw.requests where start <= $end and "end" > $end) as "end"
