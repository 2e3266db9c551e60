"""ccache on real LLVM libraries. ci/cluster.sh runs these, and CI does not."""
import http.server
import threading

from support import TestCase, llboot, llboot_json, real_source


class Store(http.server.BaseHTTPRequestHandler):
    """ccache's HTTP protocol."""
    entries = {}

    def answer(self, code, body=b""):
        self.send_response(code)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        self.answer(200, self.entries[self.path]) if self.path in self.entries else self.answer(404)

    def do_HEAD(self):
        self.answer(200 if self.path in self.entries else 404)

    def do_PUT(self):
        self.entries[self.path] = self.rfile.read(int(self.headers["Content-Length"]))
        self.answer(201)

    def log_message(self, *ignored):
        pass


class RealLibraries(TestCase):
    def build_twice(self, compiler, store):
        """Each time in a new work directory, and with an empty folder as ccache's own."""
        stages, libraries = [], []
        for name in "first", "second":
            work = self.folder / name
            llboot("build", "--source", real_source(), "--work", work, "--preset", "minimal", "--no-install", "--tests", "none",
                   "--host-cc", compiler, "--batch", "all", "--target", "LLVMTableGen", "--ccache-store", store,
                   env={"CCACHE_DIR": self.folder / f"{name}-ccache"})
            stages += llboot_json("report", work)["stages"]
            libraries.append({path.name: path.read_bytes() for path in work.glob("stage1/lib/*.a")})
        first, second = stages
        print(f"{compiler}: {second['cached']} hits of {second['compiles']} compiles, {second['with_pch']} with precompiled headers; "
              f"CPU time {first['cpu_seconds']} s, then {second['cpu_seconds']} s, {second['wasted_seconds']} s of it in batches that clash", flush=True)
        self.assertEqual(first["cached"], 0)
        self.assertGreaterEqual(second["cached"], 0.95 * second["compiles"])
        self.assertTrue(len(libraries[0]) == 3 and libraries[0] == libraries[1])
        return second

    def test_gcc_and_a_folder(self):
        self.build_twice("gcc", self.folder / "store")

    def test_clang_and_a_remote_store(self):
        with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Store) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            self.assertGreater(self.build_twice("clang-22", f"http://127.0.0.1:{server.server_port}/llvm")["with_pch"], 0)
            server.shutdown()
