-- For the build. One row per month, team and cluster: all that the closed statements charged for that month.
select coalesce(l.corrects, s.month) as month, coalesce(l.corrects_team, l.team_key) as team,
    coalesce(part.key, l.cluster) as cluster, sum(coalesce((part.value ->> '$')::decimal(28, 2), l.amount)) as amount
from raw.statement_lines as l
join raw.statements as s on s.id = l.statement_id
left join json_each(l.clusters) as part on true
where s.reopened_at is null
group by 1, 2, 3
