-- The windows whose digest is what it was when they were last swept. Their requests are not read again.
-- needs: published_sweeps
select workload_window, segments_digest
from published_sweeps
semi join window_digests using (workload_window, digest)
where part = 'digest'
