"""JSON lines to and from tsible. Plugins print, so they travel on a descriptor of their own."""

import contextvars
import itertools
import json
import os
from collections.abc import Callable
from typing import Any

from .protocol import Callback, ErrorKind, Message, Setup

DESCRIPTOR = 3


class RequestError(Exception):
    """A request or a callback failed. `kind` tells the other side how to report it."""

    def __init__(self, kind: ErrorKind, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class Forked(BaseException):
    """Raised in a new worker, to leave the request that made it and start serving its own socket."""


class Channel:
    def __init__(self, answer: Callable[['Request'], None]) -> None:
        os.set_blocking(DESCRIPTOR, True)
        os.set_inheritable(DESCRIPTOR, False)
        self._input = os.fdopen(DESCRIPTOR, 'rb', closefd=False)
        self._output = os.fdopen(DESCRIPTOR, 'wb', closefd=False)
        self._answer = answer
        self._replies: dict[int, dict[str, Any]] = {}
        self._numbers = itertools.count()

    def send(self, **message: object) -> None:
        self._output.write(json.dumps(message).encode() + b'\n')
        self._output.flush()

    def serve(self) -> None:
        while True:
            self.receive()

    def receive(self) -> None:
        line = self._input.readline()
        if not line:
            raise SystemExit
        message = json.loads(line)
        if 'reply' in message:
            self._replies[message['reply']] = message
        else:
            # It may arrive in the middle of another request, and must not see that one's template context.
            contextvars.Context().run(self._answer, Request(self, message))

    def call(self, request: int, name: Callback, arguments: dict[str, object]) -> Any:
        """Other requests are served meanwhile: to render a variable, tsible may need a Python filter."""
        number = next(self._numbers)
        self.send(id=request, callback=name, number=number, arguments=arguments)
        while number not in self._replies:
            self.receive()
        reply = self._replies.pop(number)
        if 'error' in reply:
            raise RequestError(**reply['error'])
        return reply.get('value')


class Request:
    def __init__(self, channel: Channel, message: dict[str, Any]) -> None:
        self.channel = channel
        self.id: int = message['id']
        self.operation: str = message['operation']
        self.arguments: dict[str, Any] = message['arguments']
        self.setup: Setup | None = message.get('setup')
        self.messages: list[Message] = []

    def call(self, name: Callback, **arguments: object) -> Any:
        return self.channel.call(self.id, name, arguments)
