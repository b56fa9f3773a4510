-- The targets of all other windows.
-- needs: target_windows
from target_windows anti join reused_windows using (workload_window)
