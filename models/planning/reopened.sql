-- One row per recommendation whose latest decision was taken back, newest first.
with marked as (
    select *, max(id) over (partition by subject) as last_mark
    from marks
    where topic = $topic
    qualify id = max(id) filter (action <> 'open') over (partition by subject)
)
select action as status, team, note, coalesce(made_at, marked_at) as made_at, load_id, marked_by, advice
from marked
where if(action = 'accepted', is_undone, id < last_mark)
order by id desc
