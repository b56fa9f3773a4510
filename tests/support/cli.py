"""Runs `goodspend` in this process, as a shell would."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

import typer

from app.cli.main import cli, run

_COMMANDS = typer.main.get_command(cli)
"""Typer would build them all again for each call."""


class Result(NamedTuple):
    code: int
    out: str
    err: str


def _stream():
    """Takes text and bytes, as standard output does."""
    return io.TextIOWrapper(io.BytesIO(), "utf-8", "surrogateescape", newline="", write_through=True)


class Goodspend:
    def __init__(self, home):
        self.home = home

    def __call__(self, *arguments, code=0):
        out, err, exit_code = _stream(), io.StringIO(), 0
        with redirect_stdout(out), redirect_stderr(err), patch("app.cli.main.cli", _COMMANDS):
            try:
                run(["--home", str(self.home.path), *map(str, arguments)])
            except SystemExit as stop:
                exit_code = stop.code or 0
        assert exit_code == code, f"{arguments} exited {exit_code}: {err.getvalue()}"
        return Result(exit_code, out.buffer.getvalue().decode(errors="surrogateescape"), err.getvalue())

    def json(self, *arguments, code=0):
        return json.loads(self(*arguments, "--format", "json", code=code).out)
