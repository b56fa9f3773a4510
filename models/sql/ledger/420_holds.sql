-- One row a hold.
-- view
from loaded_holds
