import socket
import threading
from contextlib import contextmanager, suppress
from http.server import ThreadingHTTPServer

SECRET = "hush/7@#:q"  # with the characters that would split an address


class OnDisk:
    """A server of the files below `root`, which the tests read and write behind its back."""

    wrong_login = None  # options that it refuses, and the words that say so

    def __init__(self, root):
        self.root = root

    def make_folder(self, path):
        (self.root / path).mkdir(parents=True, exist_ok=True)

    def write(self, path, content):
        self.make_folder(path.rpartition("/")[0])
        (self.root / path).write_bytes(content)

    def files(self, folder):
        found = (path for path in (self.root / folder).rglob("*") if path.is_file())
        return {path.relative_to(self.root / folder).as_posix(): path.read_bytes() for path in found}


@contextmanager
def serving(handler, tls=None, **attributes):
    """Yields the server, which the handler knows as self.server."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        vars(server).update(attributes, handle_error=lambda *_: None)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


class Wire:
    """Passes connections on to a port. Each is first dealt the next of `faults`: so many bytes, or silence (None)."""

    def __init__(self, port, faults):
        self.target, self.faults, self.sockets = port, iter(faults), []
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port, self.connection_count = self.listener.getsockname()[1], 0
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._cut(self.listener, *self.sockets)

    def _accept(self):
        with suppress(OSError):
            while client := self.listener.accept()[0]:
                self.sockets.append(client)
                self.connection_count += 1
                if (limit := next(self.faults, float("inf"))) is not None:
                    self.sockets.append(server := socket.create_connection(("127.0.0.1", self.target)))
                    for arguments in [(client, server, float("inf")), (server, client, limit)]:
                        threading.Thread(target=self._pass_on, args=arguments, daemon=True).start()

    def _pass_on(self, origin, destination, limit):
        with suppress(OSError):
            while limit > 0 and (data := origin.recv(int(min(limit, 1 << 16)))):
                destination.sendall(data)
                limit -= len(data)
        self._cut(origin, destination)

    def _cut(self, *ends):
        for end in ends:
            with suppress(OSError), end:
                end.shutdown(socket.SHUT_RDWR)
