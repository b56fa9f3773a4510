"""What counts as a verified outcome, service by service."""

from app.dashboard import kit
from app.dashboard.kit import Column
from app.dashboard.pages.settings import form, known, tab
from app.dashboard.pages.settings.form import Field
from app.dashboard.viewer import Viewer
from models.core.settings.accounting import Service

_COLUMNS = (
    "service",
    "team",
    Column("min_pass_rate", "Must pass", "percent"),
    Column("deadline_ms", "Deadline, ms", "count"),
    Column("min_score", "Lowest score", "exact"),
    Column("ttft_ms", "First token, ms", "count"),
)


def _fields(viewer: Viewer) -> list[Field]:
    paying = "It pays for requests that name this service and no team."
    return [
        Field("min_pass_rate", "Must pass, %", "percent", "Of the graded tasks.", example="Such as 95"),
        Field("min_on_time_rate", "Must be on time, %", "percent", "Of the passed tasks.", example="The same"),
        Field("deadline_ms", "Deadline, ms", "number", "The longest latency that is on time."),
        Field("min_score", "Lowest score that passes", "number", "For outcomes with a score and no verdict."),
        Field("min_graded", "Graded tasks needed to judge", "number", default=Service().min_graded),
        Field("review_hourly_rate", "Cost of an hour's review", "number", "It never enters the chargeback."),
        Field("ttft_ms", "Target for the first token, ms", "number"),
        Field("tpot_ms", "Target for each output token, ms", "number"),
        Field("team", "Its team", "name", paying, known.teams(viewer)),
        Field("aliases", "Other names", "list", "Separated by commas."),
        Field("sampled", "Graded tasks are a random sample", "yes or no", "With no, a task without a verdict failed."),
        Field("sample_rate", "Share of tasks sampled, %", "percent", "Needed only if nothing lists the other tasks."),
        Field("graders", "Graders, the most trusted first", "list", "Separated by commas.", example="review, judge"),
    ]


with tab.page("What must each service achieve?") as viewer:
    settings = viewer.snapshot.settings
    about = "A service that misses its requirement is never ranked as the cheaper choice."
    with kit.card("Service requirements", about):
        form.edit_named(viewer, "service", known.services(viewer), _fields(viewer), "Choose or add one")
        if settings.services:
            kit.short_table([{"service": name, **dict(one)} for name, one in settings.services.items()], _COLUMNS)
