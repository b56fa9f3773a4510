-- One row a day and target.
select distinct * exclude (load_id, start, "end") from load_targets
