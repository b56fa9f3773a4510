"""How an edit of the settings changes who sees what."""

from models.core.settings import Settings


def access_changes(before: Settings, after: Settings) -> list[str]:
    """A sentence for each team whose members and tokens would see more or less, as after a new alias."""
    both = (before, after)
    teams = {one.team_key(name) for one in both for two in both for name in _team_names(two)}
    services = {one.service_key(name) for one in both for two in both for name in (*two.services, *two.service_aliases)}

    def seen_by(team: str, settings: Settings) -> set[str]:
        key = settings.team_key(team)
        bills = {f"the bill of {name}" for name in teams if settings.team_key(name) == key}
        owners = {name: settings.service(name).team for name in services}
        return bills | {f"the outcomes of {name}" for name, by in owners.items() if by and settings.team_key(by) == key}

    sentences = []
    for team in sorted(teams):
        old, new = seen_by(team, before), seen_by(team, after)
        same = [name for name in after.access.teams if all(one.team_key(name) == one.team_key(team) for one in both)]
        people = ", ".join(sorted({entry for name in same for entry in after.access.teams[name]}))
        who = f"The members and tokens of {team}" + (f" ({people})" if people else "")
        for verb, things in (("also", new - old), ("no longer", old - new)):
            if things:
                sentences.append(f"{who} will {verb} see {' and '.join(sorted(things))}.")
    return sentences


def _team_names(settings: Settings) -> list[str]:
    owners = [service.team for service in settings.services.values() if service.team]
    return [*settings.teams, *settings.team_aliases, *settings.access.teams, *owners]
