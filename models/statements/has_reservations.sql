select count(*) > 0 from reservation_days where in_period(day)
