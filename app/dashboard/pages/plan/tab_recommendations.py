"""Where planning starts: the changes that are worth the most, and what the accepted ones saved."""

from app.dashboard import kit
from app.dashboard.pages.plan import follow_up, recommendations

viewer, filters = kit.page("What should change first, and what did earlier changes save?")
recommendations.to_decide(viewer, filters)
follow_up.show(viewer, filters)
