"""Where planning starts: the changes that are worth the most, and what the accepted ones saved."""

from app.dashboard import kit
from app.dashboard.pages.plan import follow_up, recommendations

viewer, filters = kit.page("What should change first, and what did earlier changes save?")
recommendations.card(viewer, filters, can_decide=True)
follow_up.show(viewer, filters)
