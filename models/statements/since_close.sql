-- One row per team of a closed month: its current total, and its corrections, billed and still to bill.
with lines as (
    select l.*, s.month from statement_lines as l join statements as s on s.id = l.statement_id
    where s.reopened_at is null
),
parts as (
    select team, team_key, total as worth from month_totals where month = $month
    union all by name
    select team, team_key from lines where month = $month and corrects is null
    union all by name
    select team, corrects_team as team_key, amount as corrected from lines where corrects = $month
    union all by name
    select team, corrects_team as team_key, amount as due, month as due_in from corrections where corrects = $month
)
select team_key, min(team) as team, coalesce(sum(worth), 0) as as_known_now,
    coalesce(sum(corrected), 0) as corrected, coalesce(sum(due), 0) as to_correct, min(due_in) as due_in
from parts
group by team_key
order by team_key
