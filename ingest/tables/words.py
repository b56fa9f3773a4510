"""The usual spellings of a verdict, of yes and no, and of nothing."""

from collections.abc import Mapping

from models.kinds import Column, Kind

_YES, _NO = "true,t,yes,y,1,1.0,✓,✔,✅,wahr,vrai,ja,oui", "false,f,no,n,0,0.0,✗,✘,❌,falsch,faux,nein,non"
_SPELLINGS = {
    "true": f"{_YES},on time,on",
    "false": f"{_NO},late,off",
    "pass": f"{_YES},passed,success,succeeded,successful,ok,correct,c,verified",
    "fail": f"{_NO},failed,failure,unsuccessful,incorrect,i",
    "error": "errored,err,exception,timeout,timed out",
    "pending": "ungraded,not graded,unscored,in progress,running,queued",
    "prewarm": "pre-warm,pre warm,pre_warm",
    "preemption": "pre-emption,preempted",
    "load": "loading",
}
_NOTHING = ("NULL", "null", "\\N", "N/A", "n/a", "#N/A", "<NA>", "None", "-", "–", "—", "(null)", "(blank)")
_NAMES = ("service", "team", "cluster", "task_type")


def choices_of(column: Column) -> tuple[str, ...]:
    return ("true", "false") if column.type == "boolean" else column.choices


def blanks_of(column: Column) -> tuple[str, ...]:
    """What stands for an empty cell. `NA` can be a team, and a number that is NaN is a fault."""
    if column.type in ("number", "integer", "money"):
        return (*_NOTHING, "NA")
    if column.type != "text" or column.choices:
        return (*_NOTHING, "NA", "NaT", "NaN", "nan")
    if column.required:
        return ()
    return (*_NOTHING, "NA", "NaN", "nan") if column.name.endswith("_id") else _NOTHING


def meanings_of(column: Column, kind: Kind, values: Mapping[str, str]) -> dict[str, str]:
    """Each word, in lower case, to what it means in this column. `values` are the user's own."""
    usual = _usual(column)
    others = {word for other in kind.columns for word in _usual(other)}
    own = {theirs.strip().lower(): ours.strip() for theirs, ours in values.items()}
    if not usual:
        return {
            word: ours
            for word, ours in own.items()
            if word and ours.lower() not in others and column.name in _NAMES
        }
    # `yes=fail` says nothing about a column of booleans; and a misspelt meaning leaves the word unknown.
    direct = {choice for other in kind.columns if other is not column for choice in choices_of(other)}
    for word, ours in own.items():
        if ours.lower() in choices_of(column) or ours.lower() not in direct:
            if ours.lower() in usual:
                usual = (
                    usual | {word: _usual(column)[ours.lower()]} if ours.lower() in _usual(column) else usual
                )
            elif ours.lower() not in others:
                usual.pop(word, None)
    return usual


def _usual(column: Column) -> dict[str, str]:
    return {
        word: choice
        for choice in choices_of(column)
        for word in (choice, *_SPELLINGS.get(choice, choice).split(","))
    }
