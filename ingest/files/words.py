"""The usual spellings of verdicts, booleans and nulls."""

from collections.abc import Mapping
from functools import cache

from models.core.kinds import Column, Kind
from models.core.settings import name_key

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
_NULL_WORDS = ("NULL", "null", "\\N", "N/A", "n/a", "#N/A", "<NA>", "None", "-", "–", "—", "(null)", "(blank)")
_NAMES = ("service", "team", "cluster", "task_type")


def choices_of(column: Column) -> tuple[str, ...]:
    return ("true", "false") if column.type == "boolean" else column.choices


def blanks_of(column: Column) -> tuple[str, ...]:
    """What stands for an empty cell. `NA` can be a team, and a number that is NaN is a fault."""
    if column.name == "count":  # empty means 1, which an unknown count is not
        return ()
    if column.type in ("number", "integer", "money"):
        return (*_NULL_WORDS, "NA")
    if column.type != "text" or column.choices:
        return (*_NULL_WORDS, "NA", "NaT", "NaN", "nan")
    if column.required:
        return ()
    return (*_NULL_WORDS, "NA", "NaN", "nan") if column.name.endswith("_id") else _NULL_WORDS


def meanings_of(column: Column, kind: Kind, values: Mapping[str, str]) -> dict[str, str]:
    """Each word, in lower case, to what it means in this column. `values` are the user's own."""
    usual = _usual(column)
    meanings = dict(usual)
    for theirs, ours in values.items():
        every_choice = {choice for other in kind.columns for choice in choices_of(other)}
        every_word = {word for other in kind.columns for word in _usual(other)}
        word, meant = name_key(theirs), name_key(ours)
        if meant in choices_of(column) or (meant in usual and meant not in every_choice):
            meanings[word] = usual[meant]
        elif meant not in every_word and column.name in _NAMES and word:
            meanings[word] = ours.strip()
        elif meant not in every_word:
            meanings.pop(word, None)  # a misspelled meaning must not fall back to the default one
    return meanings


@cache
def _usual(column: Column) -> dict[str, str]:
    return {
        word: choice for choice in choices_of(column) for word in (choice, *_SPELLINGS.get(choice, choice).split(","))
    }
