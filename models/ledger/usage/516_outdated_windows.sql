-- The windows that were reused though their evidence or holds have changed. With any, the day is swept again.
-- needs: reused_windows
from reused_windows anti join reusable_windows using (workload_window, segments_digest)
