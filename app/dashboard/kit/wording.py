"""Messages are written once, for the command line. On a page they name a place in the dashboard instead.

A command, a flag or a table of the settings file is replaced by its place. Advice that has none is left out.
"""

import re

_OUR_FLAGS = (
    "add|bad-rows|by|encoding|force|from|home|import|leave-out|map|replace|save-import|score|set|sheet|skip-bad-rows"
    "|timezone|to|value"
)
"""Other programs' flags, such as an engine's --enable-metrics, are advice that holds on a page too."""
_LEFT_OVER = re.compile(rf"`goodspend |(?:^|[\s`])--(?:{_OUR_FLAGS})(?![\w-])")
_SECTIONS = {
    "owners.namespaces": "Owners",
    "owners": "Owners",
    "models": "Models",
    "teams.NAME": "Teams",
    "services.NAME": "Services",
    "services": "Services",
    "policy": "Policies",
    "notify.NAME": "Channels",
}
_DAYS = "the days that the file covers"
_PHRASES = {
    r"[Rr]un `goodspend pull --from (\S+) --to (\S+)`": r"Pull \1 to \2 under Settings, Sources",
    r"Use `goodspend pull`, or": "Pull under Settings, Sources, or use",
    r"use `goodspend pull`": "pull under Settings, Sources",
    r"with `goodspend pull`": "under Settings, Sources",
    r"`goodspend pull` says": "The connection test under Settings, Sources says",
    r"[Rr]un `goodspend (close|reopen) (\S+)`": r"\1 \2 on Month end",
    r"with `goodspend month since-close \S+`": "on Month end",
    r"with `goodspend month change \S+`": "on Chargeback",
    r"`goodspend undo` those loads": "undo those loads on the Data page",
    r"against `goodspend report ledger[^`]*`": "against Chargeback",
    r"as `goodspend report ledger[^`]*` does": "as the filters do",
    r"[Rr]un `goodspend rebuild`": "ask whoever runs Goodspend to rebuild the ledger",
    r"[Rr]un `goodspend sweep`": "have the Spark job run",
    r"with `goodspend restore FILE`": "on the server",
    r": `goodspend load exchange_rates FILE`": ", or type one in under Settings, Prices",
    r"Use `goodspend load (\w+)`": r"Choose \1 as what the file holds",
    r": `goodspend load (\w+)`": r": choose \1 as what the file holds",
    r"[Rr]un `goodspend load (\w+) FILE`": r"upload \1 on the Data page",
    r"(?:with|:) `?goodspend load \w+ FILE(?: --set \w+=NAME)?`?": " on the Data page",
    r"`goodspend load (\w+)[^`]*`": r"upload \1 on the Data page",
    r"pass --force": "close it anyway",
    r"pass --replace to": "tick the box to",
    r"pass --skip-bad-rows to": "skip the bad rows to",
    r"Pass the export's period as --from and --to": f"Give {_DAYS}",
    r"pass --from and --to": f"give {_DAYS}",
    r"with --from and --to around all of them, or with neither": f"with {_DAYS} around all of them, or with none",
    r"its days with --from and --to": _DAYS,
    r"--from gives": f"{_DAYS.capitalize()} give",
    r"the year in --to": f"the year of {_DAYS}",
    r"(?:check|pass) --timezone": "choose the file's time zone",
    r"Pass --set cluster=NAME for": "Type a cluster above for",
    r"with --set currency=CODE": "once for every row",
    r"(?:[Pp]ass|Load it with) `?--set (\w+)=\S*\w`?": r"give one \1 for every row",
    r"set one with --set": "give one for every row",
    r"say what it means with --value": "choose what it means",
    r"or choose with --map": "or choose it under Columns",
    r"Add `\[notify\.NAME\]` with .* to the settings": "Add one for a team under Settings, Channels",
    r"cost_center and gl_account under": "a cost centre and an account under",
    r"recovery_account under \[finance\]": "the account to credit under Settings, Policies",
    r"under \[hosts\]": "among the hosts in the settings file",
    r"run the command again": "try again",
    r"\[owners\.namespaces\] entry": "owner in the settings",
    **{rf"under `?\[{re.escape(table)}\]`?": f"under Settings, {name}" for table, name in _SECTIONS.items()},
}
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+")
_CLAUSE_START = re.compile(r"(?=; |, or |: `)")


def for_a_page(message: str) -> str:
    return "\n".join(" ".join(filter(None, map(_reworded, _SENTENCE_END.split(line)))) for line in message.splitlines())


def _reworded(sentence: str) -> str:
    if not re.search(r"goodspend |--|\[|the command", sentence):
        return sentence
    said = sentence
    for pattern, words in _PHRASES.items():
        said = re.sub(pattern, words, said)
    if _LEFT_OVER.search(said):
        first, *rest = _CLAUSE_START.split(said.removesuffix("."))
        if _LEFT_OVER.search(first):
            return ""
        said = "".join([first, *(one for one in rest if not _LEFT_OVER.search(one))]) + "." * said.endswith(".")
    said = re.sub(" +", " ", said)
    return said[0].upper() + said[1:] if sentence[0].isupper() or sentence[0] == "`" != said[0] else said
