-- One row per month and cluster with invoices: the adjustment that each unit of its cost carries.
select first_day, cluster, arg_max(share, abs(share))::double as share from month_uplifts group by all
