-- One row per reservation in force.
-- publish: whole, visible by team
-- needs: raw.reservations
select * exclude (given_end) from current_reservations()
