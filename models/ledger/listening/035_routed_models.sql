-- One row per model that requests name and pattern that `[models]` gives it. Of the keys that fit, the longest wins.
-- needs: model_routes
select t.model, r.pattern
from (select distinct model from targets) as t
join model_routes as r on t.model like r.model_like escape '\'
qualify dense_rank() over (partition by t.model order by r.model <> t.model, len(r.model) desc, r.model) = 1
