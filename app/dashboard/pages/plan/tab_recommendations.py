"""Where planning starts: the changes that are worth the most."""

from app.dashboard import kit
from app.dashboard.pages.plan import recommendations

viewer, filters = kit.page("What should change first, and what would it save?")
recommendations.show(viewer, filters)
