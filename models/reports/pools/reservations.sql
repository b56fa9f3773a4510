select * replace (nullif(ends, date '9999-01-01') as ends) from reservations where gpus > 0 order by starts desc, team
