-- One row per request that ran on our GPUs and was somebody's traffic.
-- view
-- reused by: spark
select * exclude (is_hosted) from request_records where not is_hosted and coalesce(handled_as, 'untimed') = 'untimed'
