"""A viewer's front end in a few lines, for what can be tested without a browser."""

import itertools
import json
import threading

from jarlab.viewers import serve_explorer

_PATIENCE = 120


class Front:
    """The far end of an explorer's comm. `front["code"]` waits for that pane to be drawn, and gives it."""

    def __init__(self, workspace):
        self.messages = []
        self._arrived = threading.Condition()
        self._ids = itertools.count(1)
        serve_explorer(workspace, self)
        self.act("frame", "attach")

    def on_msg(self, receive):
        self._receive = receive

    def on_close(self, close):
        self.close = lambda: close({})

    def send(self, message):
        with self._arrived:
            self.messages.append(
                json.loads(json.dumps(message, ensure_ascii=False, allow_nan=False).encode())
            )
            self._arrived.notify_all()

    def ask(self, pane, action, /, **arguments):
        """The whole reply."""
        number = next(self._ids)
        self._receive(
            {"content": {"data": {"id": number, "pane": pane, "action": action, "arguments": arguments}}}
        )
        return self.wait(lambda: next((one for one in self.messages if one.get("reply") == number), None))

    def act(self, pane, action, /, **arguments):
        reply = self.ask(pane, action, **arguments)
        assert "error" not in reply, reply["error"]
        return reply["result"]

    def wait(self, find):
        with self._arrived:
            found = self._arrived.wait_for(find, _PATIENCE)
        assert found, "the viewer did not answer"
        return found

    def last(self, pane):
        """The pane's latest message, once the kernel has caught up and has drawn it."""
        # Drawings start when the queue of requests has run dry, which the worker marks by ending.
        while workers := [one for one in threading.enumerate() if one.name == "jarlab-viewer"]:
            if workers[0].is_alive():
                workers[0].join(_PATIENCE)

        def drawn():
            own = (one for one in reversed(self.messages) if pane in (one.get("pane"), *one.get("busy", ())))
            latest = next(own, None)
            return latest and "busy" not in latest and latest

        return self.wait(drawn)

    def __getitem__(self, pane):
        message = self.last(pane)
        assert "error" not in message, message["error"]
        return message["drawing"]

    def tab(self, name):
        self.act("frame", "switch", tab=name)
        return self[name]


def text_of(tokens):
    return "".join(token[0] for token in tokens)


def focused_line(drawing):
    return text_of(drawing["rows"][drawing["focus"] - drawing["start"]])
