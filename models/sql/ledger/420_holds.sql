-- One row a hold, loaded or derived from sessions.
-- view
from loaded_holds union all by name from session_holds
