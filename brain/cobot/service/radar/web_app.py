"""The radar's HTTP routes. They answer only this machine, and refuse requests from other sites' pages."""

import mimetypes
from collections.abc import Callable, Mapping
from pathlib import Path

import msgspec
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from cobot.service.radar.feeds import Feed
from cobot.service.radar.map_data import map_data

PAGE = Path(__file__).with_name("page")
HEADERS = [
    (
        "Content-Security-Policy",
        "default-src 'self'; base-uri 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    ),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
    ("Cache-Control", "no-store"),
]


def _same_origin(app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        ours = f"http://{headers['host']}"
        site = headers.get("sec-fetch-site", "none")  # "none" is an address that the user opened
        if headers.get("origin", ours) == ours and site in ("same-origin", "none"):
            await app(scope, receive, send)
        else:
            await PlainTextResponse("Open the radar from the address bar.", 403)(scope, receive, send)

    return guarded


def _json(content: bytes) -> Response:
    return Response(content, media_type="application/json")


def application(feeds: Callable[[], Mapping[str, Feed]], brain_stuck: Callable[[], bool]) -> Starlette:
    def feed_of(request: Request) -> Feed:
        if feed := feeds().get(request.path_params["feed"]):
            return feed
        raise HTTPException(404, "That game has ended.")

    async def list_games(_: Request) -> Response:
        if brain_stuck():
            raise HTTPException(503, "The brain is stuck.")
        games = [{"id": key, "map": feed.map, **feed.summary()} for key, feed in feeds().items()]
        return _json(msgspec.json.encode(games))

    async def map_of(request: Request) -> Response:
        return _json(msgspec.json.encode(map_data(feed_of(request).atlas)))

    async def frames(request: Request) -> Response:
        return _json(feed_of(request).frames(request.path_params["part"]))

    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise
    return Starlette(
        routes=[
            Route("/games", list_games),
            Route("/games/{feed}/chart", map_of),
            Route("/games/{feed}/frames/{part:int}", frames),
            Mount("/", StaticFiles(directory=PAGE, html=True)),
        ],
        middleware=[
            Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"]),
            Middleware(_same_origin),
        ],
    )
