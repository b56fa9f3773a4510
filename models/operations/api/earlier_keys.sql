-- Of the given [scope, key] pairs, those that were seen before, as one JSON list.
select json_group_array(json_array(k.scope, k.key, k.push, k.digest))
from json_each(?) as given
cross join keys as k on k.scope = json_extract(given.value, '$[0]') and k.key = json_extract(given.value, '$[1]')
