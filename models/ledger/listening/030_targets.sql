-- One row per day and target.
select distinct * exclude (load_id, start, "end", is_sampled) from load_targets
