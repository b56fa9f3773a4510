-- One row a mark, oldest first.
select * exclude (id) from alert_marks order by id
