select input_price, cached_price, output_price from tariff_days where in_period(day) and workload = $workload order by day desc limit 1
