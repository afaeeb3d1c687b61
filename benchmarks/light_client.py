"""A visitor without a browser: it speaks Bokeh's protocol, and keeps each model as plain attributes."""

import asyncio
import json
import re
from collections import Counter
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect

PATIENCE_SECONDS = 240


class Client:
    """It fetches no scripts and draws nothing, so that thirty of them measure the server."""

    def __init__(self) -> None:
        self.models: dict[str, dict[str, Any]] = {}
        self.updates: Counter[str] = Counter()  # Of each named data source.
        self.history: list[str] = []  # Every text that was ever shown.
        self._news, self._serials = asyncio.Event(), count()

    async def open(self, url: str, query: str = "") -> "Client":
        """Until the document has arrived."""
        patience = {"request_timeout": PATIENCE_SECONDS, "connect_timeout": PATIENCE_SECONDS}
        page = await AsyncHTTPClient(max_clients=100).fetch(f"{url}?{query}", **patience)
        token = re.search(r'"token":\s*"([^"]+)"', page.body.decode())[1]
        request = HTTPRequest(f"ws{url[4:].rstrip('/')}/ws", **patience)
        self._socket = await websocket_connect(request, subprotocols=["bokeh", token])
        await self._receive()
        self._send("PULL-DOC-REQ", {})
        while await self._receive() != "PULL-DOC-REPLY":
            pass
        self._emit("document_ready")
        self._listening = asyncio.create_task(self._listen())
        return self

    def close(self) -> None:
        self._listening.cancel()
        self._socket.close()

    async def until(self, condition: Callable[[], Any]) -> Any:
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not (found := condition()):
                self._news.clear()
                await self._news.wait()
        return found

    def shows(self, text: str) -> bool:
        return any(text in str(model.get("text", "")) for model in self.models.values())

    async def tell(self, label: str, message: Any) -> None:
        """Send what the slider or the buttons with this label would."""
        component = await self.until(lambda: self._component(lambda data: data.get("label") == label))
        self._emit("data_event", model={"id": component}, data=message)

    async def upload(self, path: Path) -> None:
        """As data/drop-zone.js does, until the last chunk has gone."""
        zone = await self.until(lambda: self._component(name="DropTarget"))
        data, size, sent = self.models[self.models[zone]["data"]["id"]], path.stat().st_size, 0
        self._emit("data_event", model={"id": zone}, data=["offer", "drop", [[path.name, size]]])

        def next_request() -> dict[str, Any] | None:
            request = data.get("status", {}).get("request")
            return request if request and request["start"] == sent else None

        with path.open("rb") as file:
            while sent < size:
                stop = (await self.until(next_request))["stop"]
                message = ["chunk", "drop", sent, {"type": "bytes", "data": {"id": "0"}}]
                self._emit("data_event", file.read(stop - sent), model={"id": zone}, data=message)
                sent = stop

    def _component(self, fits: Callable[[dict], bool] = lambda _: True, name: str = "") -> str | None:
        for key, model in reversed(self.models.items()):
            if "esm" in model and name in model["class_name"] and fits(self.models[model["data"]["id"]]):
                return key
        return None

    def _emit(self, name: str, chunk: bytes = b"", **values: Any) -> None:
        event = {"type": "event", "name": name, "values": {"type": "map", "entries": list(values.items())}}
        sent = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}
        self._send("PATCH-DOC", {"events": [sent]}, chunk)

    def _send(self, kind: str, content: Any, chunk: bytes = b"") -> None:
        header = {"msgid": str(next(self._serials)), "msgtype": kind, "num_buffers": int(bool(chunk))}
        for part in (header, {}, content):
            self._socket.write_message(json.dumps(part))
        if chunk:
            self._socket.write_message('{"id": "0"}')
            self._socket.write_message(chunk, binary=True)

    async def _listen(self) -> None:
        while True:
            await self._receive()
            self._news.set()

    async def _receive(self) -> str:
        header, _, content = [await self._socket.read_message() for _ in range(3)]
        header = json.loads(header)
        for _ in range(2 * header.get("num_buffers", 0)):
            await self._socket.read_message()
        if header["msgtype"] == "ERROR":
            raise RuntimeError(content)
        json.loads(content, object_hook=self._absorb)
        return header["msgtype"]

    def _absorb(self, part: dict[str, Any]) -> Any:
        match part:
            case {"type": "map"}:
                return {str(key): value for key, value in part.get("entries", [])}
            case {"type": "object", "id": key}:
                self._change(key, part.get("attributes", {}))
                return {"id": key}
            case {"kind": "ModelChanged", "model": {"id": key}, "attr": name, "new": value}:
                self._change(key, {name: value})
            case {"kind": "ColumnDataChanged", "model": {"id": key}, "data": value}:
                self._change(key, {"data": value})
        return part

    def _change(self, key: str, attributes: dict[str, Any]) -> None:
        model = self.models.setdefault(key, {})
        model |= attributes
        if isinstance(attributes.get("text"), str):
            self.history.append(attributes["text"])
        if "name" in model and any(attributes.get("data", {}).values()):
            self.updates[model["name"]] += 1
