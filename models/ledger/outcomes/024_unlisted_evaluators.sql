-- The evaluations in traces that no `graders` list names.
-- needs: graders
from graders where is_evaluation and trust is null
