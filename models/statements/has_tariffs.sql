select true from tariff_lines where in_period(day) limit 1
