import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support import Done, run, write


class Project:
    """A folder with a verifier in it."""

    def __init__(self, folder):
        self.folder, self.path = folder, folder / "verifier.yaml"

    def write(self, name, content):
        return write(self.folder, name, content)

    def check(self, text, *arguments):
        return run("check", self.write(self.path.name, text), "--trust", *arguments)

    def export(self):
        script = self.folder / "out" / "verify.py"
        script.parent.mkdir(exist_ok=True)
        done = run("export", self.path, "-o", script)
        assert done.code == 0, done.err
        return script

    def both(self, text, *arguments):
        """Check, and see that the exported script says the same."""
        done = self.check(text, *arguments)
        script = subprocess.run([sys.executable, self.export(), *arguments], capture_output=True, text=True)
        assert Done(script.returncode, script.stdout, script.stderr) == done
        return done

    def snapshot(self, source, *arguments):
        self.write(self.path.name, f"sources: {{seen: {source}}}\nchecks: [{{type: rule, expr: seen != 1}}]")
        return run("snapshot", self.path, "--trust", *arguments)

    def observe(self, source, *arguments):
        done = self.snapshot(source, *arguments)
        assert done.code == 0, done.err
        return done.json["seen"]


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def serve(monkeypatch):
    """Start a server on loopback. `answer(request)` gives a status, headers and the body's pieces."""
    monkeypatch.setenv("no_proxy", "*")
    servers = []

    def start(answer):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                status, headers, pieces = answer(self)
                self.send_response_only(status)
                for header in headers.items():
                    self.send_header(*header)
                with suppress(ConnectionError):
                    self.end_headers()
                    self.wfile.writelines(pieces)

        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
