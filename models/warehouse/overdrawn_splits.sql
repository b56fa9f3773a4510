-- One row per split that a load adds to, whose shares come to more than 1 beyond rounding.
select starts, applies_to, sum(share)::double as total, min(load_id) as first_load,
    string_agg(format('{:g} to {}', share::double, to_team), ', ' order by to_team) as shares
from current_recharges()
group by starts, applies_to
having max(load_id) = $load_id and total > 1 + 1e-6
order by all
