select strftime(max(day), '%Y-%m') as month from billed_time
