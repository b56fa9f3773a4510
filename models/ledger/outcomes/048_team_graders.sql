-- The graders that a team's token or member named.
-- needs: repeated_tasks
from graders where is_from_team
