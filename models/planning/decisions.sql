-- One row per decision that stands. An acceptance lasts as long as the load that logged its change, and a
-- dismissal until the next mark on its recommendation.
select action as status, team, note, coalesce(made_at, marked_at) as made_at, load_id, marked_by, advice
from marks
where topic = $topic
qualify action = 'accepted' and not is_undone or action = 'dismissed' and id = max(id) over (partition by subject)
order by coalesce(made_at, marked_at), id
