"""Reading a request's JSON within limits, and writing answers and one-line refusals."""

import codecs
import reprlib
from collections.abc import Mapping
from typing import Any

import orjson
from pydantic import BeforeValidator, TypeAdapter, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Message


def json_response(content: Any, status: int = 200) -> Response:
    return Response(orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY), status, media_type="application/json")


def refusal(status: int, problem: str) -> Response:
    return json_response({"detail": problem}, status)


def refuse_above(limit: int, count: int, things: str) -> None:
    if count > limit:
        raise HTTPException(413, f"the request has more than {limit:,} {things}. Split it.")


def at_most(limit: int, things: str) -> BeforeValidator:
    """Counts a collection's items before any of them is validated."""

    def counted(given: Any) -> Any:
        if isinstance(given, list | dict):
            refuse_above(limit, len(given), things)
        return given

    return BeforeValidator(counted)


def limited(request: Request, most_bytes: int) -> Request:
    """The same request, whose body is refused as soon as it is known to be too long, even if it comes in chunks."""
    refuse_above(most_bytes, int(request.headers.get("content-length", 0)), "bytes")
    received = 0

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        refuse_above(most_bytes, received, "bytes")
        return message

    return Request(request.scope, receive)


def parsed[Shape](shape: TypeAdapter[Shape], json: bytes, name: str) -> Shape:
    """Pydantic's parser refuses lone surrogates and deep nesting, which the standard library's lets through."""
    try:
        return shape.validate_json(json.removeprefix(codecs.BOM_UTF8))
    except ValidationError as error:
        fault = error.errors(include_url=False)[0]
        if fault["type"] == "json_invalid":
            raise HTTPException(400, f"{name}: {fault['msg']}. Send JSON in UTF-8.") from None
        raise HTTPException(422, described({**fault, "loc": (name, *fault["loc"])})) from None


def described(fault: Mapping[str, Any]) -> str:
    """One of Pydantic's errors as a line."""
    place = ".".join(str(part)[:40] for part in fault["loc"])
    value = "" if fault["type"] == "missing" else f" is {reprlib.repr(fault['input']):.60}"
    return f"{place}{value}: {fault['msg'].removeprefix('Value error, ')}. See /docs."
