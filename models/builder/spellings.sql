-- Of several spellings of a name, the one nearest to lower case, whatever order they were loaded in.
select role, name_key(spelling) as key, max(spelling) as name
from (
    select role, spelling from published_bill_spellings
    union all select role, spelling from published_traffic_spellings
    union all select 'team', trim(team) from namespace_owners
    union all select 'team', trim(to_team) from raw.recharges
)
group by role, key
having name <> key
