select distinct service from outcomes_daily
