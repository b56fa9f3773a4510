-- One row a compacted day. `statement_id` is set where a closed month's own settings read its requests otherwise.
select d.day, v.statement_id
from days as d
left join raw.kept_variants as v on v.statement_id = $statement and d.day between v.first_day and v.last_day
where d.day between $first_day and $last_day
