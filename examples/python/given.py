"""Counts the likes that each person has given, and prints each new total.

    pip install websockets
    export CHIRPER_TOKEN=$(chirper token --scope streams)
    python3 examples/python/given.py

Kill it at any moment and run it again. An event's effect and its offset are stored in one
transaction, so each event counts exactly once. If the like log is restored from a backup, it says so
and counts again from the first event.
"""

import argparse
import asyncio
import json
import os
import sqlite3
import sys
from typing import Any
from urllib.parse import urlencode

import websockets
from websockets.exceptions import InvalidURI, WebSocketException

SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS offsets (part INTEGER PRIMARY KEY, last INTEGER, epoch TEXT);
CREATE TABLE IF NOT EXISTS ids (part INTEGER PRIMARY KEY, id TEXT);
CREATE TABLE IF NOT EXISTS given (liker TEXT PRIMARY KEY, likes INTEGER);
"""
STEPS = {"ChirpLiked": 1, "ChirpUnliked": -1}
SILENCE = 5  # seconds; a heartbeat comes every second


def apply(db: sqlite3.Connection, epoch: str, event: dict[str, Any]) -> None:
    with db:
        # The offset moves over unknown types too.
        db.execute("REPLACE INTO offsets VALUES (?, ?, ?)", (event["partition"], event["offset"], epoch))
        db.execute("REPLACE INTO ids VALUES (?, ?)", (event["partition"], event["id"]))
        if event["type"] not in STEPS:
            return
        [(liker, likes)] = db.execute(
            "INSERT INTO given VALUES (?, ?) ON CONFLICT DO UPDATE SET likes = likes + excluded.likes RETURNING *",
            (event["data"]["likerId"], STEPS[event["type"]]),
        )
    print(f"{liker}={likes}", flush=True)


def start_again(db: sqlite3.Connection) -> None:
    print("the log was restored or replaced, and lacks likes that were counted: counting again", file=sys.stderr)
    db.executescript("BEGIN; DELETE FROM given; DELETE FROM offsets; DELETE FROM ids; COMMIT;")


async def follow(db: sqlite3.Connection, gateway: str) -> None:
    stored = db.execute("SELECT part, last, epoch FROM offsets").fetchall()
    epoch = stored[0][2] if stored else ""
    after = ",".join(f"{part}:{last}" for part, last, _ in stored)
    # A restored log has other events at the same offsets. Only their ids show that.
    ids = ",".join(f"{part}:{event_id}" for part, event_id in db.execute("SELECT part, id FROM ids"))
    query = urlencode({"after": after, "last": ids, "epoch": epoch, "token": os.environ.get("CHIRPER_TOKEN", "")})
    url = gateway.rstrip("/").replace("http", "ws", 1) + "/api/streams/like?" + query

    # Heartbeats show that the server lives. A pong could wait behind a long replay.
    async with websockets.connect(url, close_timeout=1, ping_interval=None) as socket:
        while True:
            frame = json.loads(await asyncio.wait_for(socket.recv(), SILENCE))
            if frame["kind"] == "hello":
                epoch = frame["epoch"]
            elif frame["kind"] == "event":
                apply(db, epoch, frame)


async def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--url", default="http://127.0.0.1:9000", help="the gateway")
    parser.add_argument("--db", default="given.db", help="the file for the totals and the offsets")
    args = parser.parse_args()
    db = sqlite3.connect(args.db)
    db.executescript(SCHEMA)

    while True:
        try:
            await follow(db, args.url)
        except InvalidURI:
            sys.exit("--url takes the gateway's URL, such as http://127.0.0.1:9000")
        except (OSError, asyncio.TimeoutError, WebSocketException) as error:
            # Older versions of websockets keep the status on the error itself.
            status = getattr(getattr(error, "response", error), "status_code", 503)
            if status == 409:
                start_again(db)
                continue
            if status < 500:
                sys.exit(f"{error}: check --url and CHIRPER_TOKEN")
            print(f"no stream ({type(error).__name__}); trying again", file=sys.stderr)
            await asyncio.sleep(1)


if __name__ == "__main__":
    asyncio.run(main())
