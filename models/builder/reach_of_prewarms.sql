-- A pre-warm's verdict depends on its whole length, and a derived hold yields to a declared one anywhere in it.
select least(min(start), $start) as start, greatest(max("end"), $end) as "end"
from raw.holds
where start <= $end and "end" >= $start and (kind = 'prewarm' or derived)
