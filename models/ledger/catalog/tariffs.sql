-- One row per tariff in force.
-- publish: whole, visible to admins
-- needs: raw.tariffs
select * exclude (given_end) from current_tariffs()
