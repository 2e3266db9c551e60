"""Fetching, unpacking and patching. Downloads come from a server on loopback."""
import hashlib
import http.server
import io
import tarfile
import threading
from pathlib import Path

from support import ROOT, TestCase, llboot, write

BASE = "llvm/include/mini/Base.h"


def archive_of(*extra):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        archive.add(ROOT / "tests/mini", "llvm-project.src")
        for member in extra:
            archive.addfile(member, io.BytesIO(b""))
    return packed.getvalue()


def member(name, kind=tarfile.REGTYPE, target=""):
    made = tarfile.TarInfo(name)
    made.type, made.linkname = kind, target
    return made


def patch_to(value):
    return f"""The reason for it.
--- a/{BASE}
+++ b/{BASE}
@@ -3,3 +3,3 @@
\x20
-constexpr int base = 100;
+constexpr int base = {value};
\x20
"""


class Server(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        start = int(self.headers.get("Range", "bytes=0-")[len("bytes="):-1])
        self.server.starts.append(start)
        whole = self.server.content
        self.send_response(206 if start else 200)
        self.send_header("Content-Range", f"bytes {start}-{len(whole) - 1}/{len(whole)}")
        self.send_header("Content-Length", str(len(whole) - start))
        self.end_headers()
        self.wfile.write(whole[start:self.server.cut])

    def log_message(self, *args):
        pass


class Source(TestCase):
    def setUp(self):
        super().setUp()
        self.content = archive_of()

    def fetch(self, source, *flags, content=None, work="work", **options):
        checksum = [] if Path(source).is_dir() else ["--sha256", hashlib.sha256(content or self.content).hexdigest()]
        return llboot("fetch", "--source", source, *checksum, "--work", self.folder / work, "--cache", self.folder / "cache",
                      *flags, env={"no_proxy": "127.0.0.1"}, **options)

    def serve(self):
        server = http.server.HTTPServer(("127.0.0.1", 0), Server)
        server.content, server.cut, server.starts = self.content, None, []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return server, f"http://127.0.0.1:{server.server_port}/llvm-22.9.9.tar.gz"

    def test_an_archive_is_checked_and_so_is_its_version(self):
        path = write(self.folder / "llvm-22.9.9.tar.gz", self.content)
        self.assertIn("and should have", self.fetch(path, content=b"other", code=1).stderr)
        self.assertIn("holds LLVM 22.9.9, and the plan is for LLVM 19.1.7", self.fetch(path, "--llvm", "19.1.7", code=2).stderr)
        self.assertIn("no checksum", llboot("fetch", "--source", path, code=2).stderr)
        self.assertTrue(Path(self.fetch(path).stdout.strip(), BASE).exists())

    def test_a_cut_download_resumes_and_the_cache_serves_offline(self):
        server, url = self.serve()
        self.assertIn("--offline forbids", self.fetch(url, "--offline", code=1).stderr)
        server.cut = 500
        self.fetch(url, code=1)
        server.cut = None
        self.fetch(url)
        self.fetch(url, "--offline", work="another")
        self.assertEqual(server.starts, [0, 500])

    def test_a_corrupt_download_is_never_used(self):
        server, url = self.serve()
        write(self.folder / "cache/downloads/llvm-22.9.9.tar.gz", b"rotten")
        write(self.folder / "cache/downloads/llvm-22.9.9.tar.gz.part", b"rotten")
        self.fetch(url)
        self.assertEqual(server.starts, [6, 0])
        self.assertIn("and should have", self.fetch(url, content=b"other", work="another", code=1).stderr)
        self.assertFalse((self.folder / "another/source").exists())

    def test_an_archive_cannot_write_outside_its_folder(self):
        outside = self.folder / "outside"
        outside.mkdir()
        for members in [
            [member("../../../outside/escaped")],
            [member(f"{outside}/escaped")],
            [member("link", tarfile.SYMTYPE, str(outside)), member("link/escaped")],
            [member("hard", tarfile.LNKTYPE, str(write(self.folder / "victim", "mine")))],
            [member("pipe", tarfile.FIFOTYPE)],
        ]:
            content = archive_of(*members)
            self.fetch(write(self.folder / "llvm-22.9.9.tar.gz", content), content=content, code=1)
            self.assertEqual(list(outside.iterdir()), [])

    def test_a_changed_series_touches_only_its_files_and_never_the_users_folder(self):
        for source in write(self.folder / "llvm-22.9.9.tar.gz", self.content), ROOT / "tests/mini":
            patch = write(self.folder / "my.patch", patch_to(200))
            tree = Path(self.fetch(source, "--patches", patch).stdout.strip())
            self.assertIn("base = 200", (tree / BASE).read_text())
            other = (tree / "llvm/CMakeLists.txt").stat().st_mtime_ns

            write(patch, patch_to(300))
            self.fetch(source, "--patches", patch)
            self.assertIn("my.patch: error: this patch does not apply", self.fetch(source, "--patches", patch, "--patches", patch, code=1).stderr)
            self.assertIn("base = 300", (tree / BASE).read_text())
            self.assertEqual((tree / "llvm/CMakeLists.txt").stat().st_mtime_ns, other)
            self.assertIn("base = 100", Path(self.fetch(source).stdout.strip(), BASE).read_text())
            self.assertIn("base = 100", (ROOT / "tests/mini" / BASE).read_text())
