"""The sources that serve a folder of this machine."""

import asyncio
import hashlib
import logging
import ssl
import threading
from contextlib import contextmanager
from email.utils import formatdate
from functools import partial
from http.server import BaseHTTPRequestHandler
from urllib.parse import unquote, urlsplit

import asyncssh
import trustme
from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.handlers import FTPHandler, TLS_FTPHandler
from pyftpdlib.ioloop import IOLoop
from pyftpdlib.servers import FTPServer

from servers.base import SECRET, OnDisk, serving

logging.getLogger("pyftpdlib").addHandler(logging.NullHandler())


def certificate(folder):
    """The files of a new authority, and of its certificate for 127.0.0.1."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "authority.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
    return str(folder / "authority.pem"), str(folder / "server.pem")


class Local(OnDisk):
    port = None

    def source(self, path, port=None):
        return {"uri": f"{self.root}/{path}"}

    @contextmanager
    def running(self):
        yield self


class Sftp(OnDisk):
    wrong_login = {"password": SECRET + "x"}, "Authentication failed"
    service, key_exchanges = asyncssh.SFTPServer, ()

    def source(self, path, port=None):
        uri = f"sftp://ana@127.0.0.1:{port or self.port}/{path}"
        return {"uri": uri, "password": "${SECRET}", "host_key": self.host_keys[0].get_fingerprint()}

    @contextmanager
    def running(self):
        self.host_keys = [asyncssh.generate_private_key(kind) for kind in ("ssh-ed25519", "ecdsa-sha2-nistp256")]
        self.user_key, self.passwords = asyncssh.generate_private_key("ssh-ed25519"), []
        passwords = self.passwords

        class Login(asyncssh.SSHServer):
            def password_auth_supported(self):
                return True

            def validate_password(self, user, password):
                passwords.append(password)
                return (user, password) == ("ana", SECRET)

        async def listen():
            return await asyncssh.listen(
                "127.0.0.1",
                0,
                server_factory=Login,
                server_host_keys=self.host_keys,
                authorized_client_keys=asyncssh.import_authorized_keys(self.user_key.export_public_key().decode()),
                sftp_factory=partial(self.service, chroot=self.root),
                kex_algs=self.key_exchanges,
                gss_host=None,
            )

        loop = asyncio.new_event_loop()
        server = loop.run_until_complete(listen())
        self.port = server.get_port()
        threading.Thread(target=loop.run_forever, daemon=True).start()
        yield self
        loop.call_soon_threadsafe(server.close)


class Ftp(OnDisk):
    scheme, handler, unknown_commands = "ftp", FTPHandler, ()
    wrong_login = {"password": SECRET + "x"}, "530"

    def source(self, path, port=None):
        return {"uri": f"{self.scheme}://ana:${{SECRET}}@127.0.0.1:{port or self.port}/{path}"}

    @contextmanager
    def running(self, **settings):
        users = DummyAuthorizer()
        users.add_user("ana", SECRET, str(self.root), perm="elradfmw")
        commands = {name: about for name, about in self.handler.proto_cmds.items() if name not in self.unknown_commands}
        settings |= {"authorizer": users, "proto_cmds": commands, "auth_failed_timeout": 0}
        server = FTPServer(("127.0.0.1", 0), type("Handler", (self.handler,), settings), IOLoop())
        self.port, is_over = server.address[1], threading.Event()

        def serve():
            while not is_over.is_set():
                server.serve_forever(timeout=0.02, blocking=False, handle_exit=False)
            server.close_all()

        threading.Thread(target=serve, daemon=True).start()
        yield self
        is_over.set()


class OldFtp(Ftp):
    """As vsftpd, it gives no listing with sizes and times."""

    unknown_commands = ("MLSD", "MLST")

    class handler(FTPHandler):
        def ftp_SIZE(self, path):
            return self.respond("550 Permission denied.") if path.endswith("sealed.csv") else super().ftp_SIZE(path)

        def respond(self, reply, **options):
            is_closed = reply.startswith("226") and self.fs.cwd.endswith("/closed")
            super().respond("226 Transfer done (but failed to open directory)." if is_closed else reply, **options)


class Ftps(Ftp):
    scheme, handler = "ftps", TLS_FTPHandler

    def source(self, path, port=None):
        return super().source(path, port) | {"ca_file": self.authority}

    def running(self):
        self.authority, own = certificate(self.root)
        return super().running(certfile=own, tls_control_required=True, tls_data_required=True)


class Files(BaseHTTPRequestHandler):
    def do_GET(self):
        file = self.server.root / unquote(urlsplit(self.path).path)[1:]
        if self.headers["X-Key"] != SECRET or not file.is_file():
            return self.send_error(404 if self.headers["X-Key"] == SECRET else 403)
        content = file.read_bytes()
        self.send_response(200)
        self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
        self.send_header("Last-Modified", formatdate(file.stat().st_mtime, usegmt=True))
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)


class Https(OnDisk):
    wrong_login = {"headers": {"X-Key": SECRET + "x"}}, "HTTP 403"

    def source(self, path, port=None):
        uri = f"https://127.0.0.1:{port or self.port}/{path}?signature=hush"
        return {"uri": uri, "headers": {"X-Key": "${SECRET}"}, "ca_file": self.authority}

    @contextmanager
    def running(self):
        self.authority, own = certificate(self.root)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(own)
        with serving(Files, tls, root=self.root) as server:
            self.port = server.server_port
            yield self
