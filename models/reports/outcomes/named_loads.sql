select load_id from outcome_loads where in_period(day) and picked('services', service) and records > unnamed_records limit 1
