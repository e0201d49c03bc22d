"""JSON lines to and from tsible. Plugins print, so they travel on a descriptor of their own."""
import contextvars
import itertools
import json
import os

DESCRIPTOR = 3


class Refusal(Exception):
    """tsible could not do what a callback asked."""

    def __init__(self, kind, message):
        super().__init__(message)
        self.kind = kind


class Channel:
    def __init__(self, answer):
        os.set_blocking(DESCRIPTOR, True)
        os.set_inheritable(DESCRIPTOR, False)
        self._input = open(DESCRIPTOR, 'rb', closefd=False)
        self._output = open(DESCRIPTOR, 'wb', closefd=False)
        self._answer = answer
        self._replies = {}
        self._numbers = itertools.count()

    def send(self, **message):
        self._output.write(json.dumps(message).encode() + b'\n')
        self._output.flush()

    def receive(self):
        line = self._input.readline()
        if not line:
            raise SystemExit
        message = json.loads(line)
        if 'reply' in message:
            self._replies[message['reply']] = message
        else:
            # It may arrive in the middle of another request, and must not see that one's template context.
            contextvars.Context().run(self._answer, Request(self, message))

    def call(self, request, name, arguments):
        """Other requests are served meanwhile: to render a variable, tsible may need a Python filter."""
        number = next(self._numbers)
        self.send(id=request, callback=name, number=number, arguments=arguments)
        while number not in self._replies:
            self.receive()
        reply = self._replies.pop(number)
        if 'error' in reply:
            raise Refusal(**reply['error'])
        return reply.get('value')


class Request:
    def __init__(self, channel, message):
        self.channel = channel
        self.id = message['id']
        self.operation = message['operation']
        self.arguments = message['arguments']
        self.setup = message.get('setup')
        self.messages = []

    def call(self, name, **arguments):
        return self.channel.call(self.id, name, arguments)
