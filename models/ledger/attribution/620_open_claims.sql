-- The claims that a policy may move, and the hosted APIs', which make a line only if they cost something.
-- publish: by day, visible to admins
-- view
from claims where is_standby or state in ('prewarm_miss', 'preemption', 'idle', 'overhead', 'api')
