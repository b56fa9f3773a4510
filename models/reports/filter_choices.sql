select list(distinct cluster) as cluster, list(distinct team) as team, list(distinct service) as service
from ledger_daily
