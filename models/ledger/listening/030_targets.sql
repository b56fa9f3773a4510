-- One row a day and target.
select distinct * exclude (load_id) from load_targets
