"""Puts spend_logs.jsonl into LiteLLM's own tables in PostgreSQL, and serves LiteLLM's own /spend/logs/v2 from them.

The proxy cannot do so itself: its Prisma client needs an engine that is in no package, but is downloaded at the
first start. So the few raw queries of that route go through psycopg, and every caller is an admin.
"""

import json
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import litellm_proxy_extras
import psycopg
import uvicorn
from fastapi import FastAPI
from litellm.proxy import proxy_server
from litellm.proxy._types import LitellmUserRoles, UserAPIKeyAuth
from litellm.proxy.spend_tracking import spend_management_endpoints as spend
from psycopg.rows import dict_row

url, port = sys.argv[1:]
database = psycopg.connect(url, autocommit=True, cursor_factory=psycopg.RawCursor, row_factory=dict_row)
for migration in sorted(Path(litellm_proxy_extras.__file__).parent.glob("migrations/*/migration.sql")):
    database.execute(migration.read_text().replace("CONCURRENTLY", ""))
for line in Path("spend_logs.jsonl").read_text().splitlines():
    row = json.loads(line)
    names, values = ", ".join(f'"{name}"' for name in row), ", ".join(f"${n + 1}" for n in range(len(row)))
    database.execute(f'insert into "LiteLLM_SpendLogs" ({names}) values ({values})', list(row.values()))


class Prisma:
    db = read_db = property(lambda self: self)

    @asynccontextmanager
    async def tx(self, timeout):
        with database.transaction():
            yield self

    async def execute_raw(self, sql):
        database.execute(sql)

    async def query_raw(self, sql, *parameters):
        return database.execute(sql, parameters).fetchall()


proxy_server.prisma_client = Prisma()
app = FastAPI()
app.include_router(spend.router)
app.dependency_overrides[spend.user_api_key_auth] = lambda: UserAPIKeyAuth(user_role=LitellmUserRoles.PROXY_ADMIN)
app.get("/")(lambda: "up")
uvicorn.run(app, host="127.0.0.1", port=int(port))
