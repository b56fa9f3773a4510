select distinct month from month_uplifts semi join (from outcome_payers where in_period(day)) on strftime(day, '%Y-%m') = month
