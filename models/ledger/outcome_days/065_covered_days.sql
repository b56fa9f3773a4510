-- One row per service and day that outcomes cover, whether declared or inferred.
-- needs: declared_days, inferred_days
select service, day, bool_or(is_declared) as is_declared
from (select *, true as is_declared from declared_days union all select *, false from inferred_days)
group by all
