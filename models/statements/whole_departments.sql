-- One row per department of a stored statement, if the viewer sees all of its teams.
select department
from statement_lines
where statement_id = $id and department is not null
group by department
having count(distinct team_key) = max(teams_in_department)
