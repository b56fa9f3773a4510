-- For the build. One row a month and team: all that the closed statements charged for that month.
select coalesce(l.corrects, s.month) as month, coalesce(l.corrects_team, l.team_key) as team, sum(l.amount) as amount
from raw.statement_lines as l
join raw.statements as s on s.id = l.statement_id
where s.reopened_at is null
group by 1, 2
