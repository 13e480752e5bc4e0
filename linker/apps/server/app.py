"""The server's parts put together, and the socket that it listens on."""

import errno
import socket

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect

from indexer.io.errors import KblinkError
from linker.api import Linker
from linker.apps.server import endpoints, pages, review
from linker.apps.server.access import Access, Guard
from linker.apps.server.messages import described, refusal
from linker.apps.server.reconciliation import endpoints as reconciliation
from linker.apps.server.service import Service
from linker.apps.server.shapes import Refusal

# Longer than clients keep an idle connection, so that the server never closes one just as it is reused.
_KEEP_ALIVE_SECONDS = 120
_SHUTDOWN_SECONDS = 10


def create_app(linker: Linker, access: Access, may_save: bool = False) -> FastAPI:
    app = FastAPI(
        title="kblink",
        summary="Links the names in text to the entries of a knowledge base.",
        version=endpoints.VERSION,
        # FastAPI's own pages load their scripts from another site.
        docs=None,
        responses={"4XX": {"model": Refusal, "description": "What is wrong with the request"}},
        exception_handlers={KblinkError: _mistake, RequestValidationError: _bad_parameter, ClientDisconnect: _cut_off},
    )
    app.state.service = Service(linker)
    app.state.may_save = may_save
    for part in (endpoints, reconciliation, review, pages):
        app.include_router(part.router)
    app.add_middleware(CORSMiddleware, allow_origins=access.origins, allow_methods=["GET", "POST"], allow_headers=["*"])
    app.add_middleware(Guard, access=access)
    return app


async def _mistake(request: Request, error: KblinkError) -> Response:
    return refusal(422, str(error))


async def _bad_parameter(request: Request, error: RequestValidationError) -> Response:
    return refusal(422, described(error.errors()[0]))


async def _cut_off(request: Request, error: ClientDisconnect) -> Response:
    return refusal(400, "the request ended before its body did.")


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        # Each system words this one differently, and some only number it.
        cause = "it is in use" if error.errno == errno.EADDRINUSE else str(error.strerror).partition(" (")[0]
        raise KblinkError(f"can't listen on {host!r}, port {port}: {cause}. Give another --host or --port.") from None
    # Without this, an answer's body waits 40 ms for its header to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def make_server(app: FastAPI) -> uvicorn.Server:
    """It logs no request, since addresses hold users' queries."""
    config = uvicorn.Config(
        app,
        ws="none",
        lifespan="off",
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    return uvicorn.Server(config)
