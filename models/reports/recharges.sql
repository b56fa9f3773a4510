-- One row per re-charge in force, the latest first.
select starts, nullif(ends, date '9999-01-01') as ends, applies_to, to_team, share, load_id
from recharges
where share > 0
order by starts desc, applies_to, to_team
