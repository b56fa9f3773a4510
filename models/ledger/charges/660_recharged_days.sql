-- One row per day on which a re-charge is in force.
select distinct day from recharges join days on day between starts and ends
