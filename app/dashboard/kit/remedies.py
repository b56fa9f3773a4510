"""How a page words a remedy: it names a place in the dashboard, where the command line names a command or a flag."""

from models.core.errors import Command, Flag, Message, Remedy, Setting

_PLACES: dict[type[Remedy], dict[str, str]] = {
    Command: {
        **dict.fromkeys(("load", "loads", "undo", "check"), "on the Data page"),
        **dict.fromkeys(("pull", "init"), "under Settings, Sources"),
        **dict.fromkeys(("close", "reopen", "month since-close", "month statements"), "on Month end"),
        **dict.fromkeys(("chargeback", "month change", "report ledger"), "on Chargeback"),
        **dict.fromkeys(("load rates", "load exchange_rates"), "on the Data page, or under Settings, Prices"),
        "report outcomes": "on Outcomes",
        "plan": "on Plan",
        "prices": "on the Overview",
        "alerts": "on Alerts",
    },
    Flag: {
        **dict.fromkeys(("from", "to", "timezone"), "under “Time zone, period and source”"),
        **dict.fromkeys(("force", "replace", "skip-bad-rows"), "by ticking the box"),
        **dict.fromkeys(("set", "value"), "in the upload form"),
        "map": "under Columns",
        "encoding": "under “Text encoding”",
    },
    Setting: {
        **{table: f"under Settings, {table.capitalize()}" for table in ("owners", "models", "teams", "services")},
        **dict.fromkeys(("policy", "finance"), "under Settings, Policies"),
        **dict.fromkeys(("opencost", "sources"), "under Settings, Sources"),
        "notify": "under Settings, Channels",
    },
}


def for_page(message: object) -> str:
    return Message(message).worded(_word)


def _word(remedy: Remedy) -> str:
    words, places = remedy.name.replace(".", " ").split(), _PLACES[type(remedy)]
    if place := places.get(" ".join(words[:2])) or places.get(words[0]):
        return remedy.with_how(place)
    if isinstance(remedy, Setting):
        return remedy.with_how(f"under [{remedy.name}] in the settings file")
    return remedy.with_how("on the command line") if isinstance(remedy, Command) else ""
