"""Calling the routes in this process. Nothing is published until a test asks for it."""

from fastapi.testclient import TestClient

from app.api.callers import AuthConfig
from app.api.server import application
from models.operations.api import tokens

SETTINGS = '[services.chat]\nteam = "care"\n'
PASSED = {"service": "chat", "finished_at": "2026-11-02T12:30:00Z", "verdict": "pass"}
MINUTES = {"start": "2026-11-02T12:00:00Z", "end": "2026-11-02T12:10:00Z"}


def client_of(home, *, needs_token=False):
    return TestClient(application(AuthConfig(home, needs_token, ["localhost"])), base_url="http://localhost")


def bearer(home, name, *teams, can_write=True):
    return {"Authorization": f"Bearer {tokens.create(home, name, teams or None, can_write=can_write)}"}


def tasks(goodspend):
    return {row["service"]: row["tasks"] for row in goodspend.json("report", "outcomes")}
