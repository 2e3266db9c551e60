"""init, the man page, completions, the schema, the live view, and the manual's examples."""
import os
import re
import shlex
import subprocess

from support import (LLBOOT, ROOT, Mini, TestCase, llboot, llboot_json, output_of, python_with_psutil, script, wait_for,
                     write)

VALIDATE = "import json, sys, jsonschema, yaml; jsonschema.validate(yaml.safe_load(sys.stdin), json.load(open(sys.argv[1])))"


def examples(language):
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        yield from (text for kind, text in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.M | re.S) if kind == language)


class Terminal:
    """A tmux of its own."""

    def __init__(self, test, *argv):
        self.tmux = ["tmux", "-u", "-f", "/dev/null", "-S", test.folder / "tmux"]
        output_of(*self.tmux, "new-session", "-d", "-x", 80, "-y", 24, *argv, env={**os.environ, "LC_ALL": "C.UTF-8"})
        test.addCleanup(subprocess.run, [*self.tmux, "kill-server"], capture_output=True)

    def wait_to_see(self, pattern):
        wait_for(lambda: re.search(pattern, output_of(*self.tmux, "capture-pane", "-p"), re.M), 60)

    def type(self, *keys):
        output_of(*self.tmux, "send-keys", *keys)


class Generated(TestCase):
    def generated(self, kind, name):
        return write(self.folder / name, llboot("generate", kind).stdout)

    def test_the_man_page_has_every_flag(self):
        page = subprocess.run(["man", "--warnings", "-l", self.generated("man", "llboot.1")], capture_output=True, text=True)
        self.assertEqual(page.stderr, "")
        for command in "build", "judge", "import":
            flags = re.findall(r"^  (--[\w-]+)", llboot(command, "--help").stdout, re.M)
            self.assertEqual([flag for flag in flags if flag not in page.stdout], [])

    def test_bash_completes(self):
        path = self.generated("bash", "llboot.bash")
        for words, expected in [(["imp"], "import"), (["build", "--cuda-"], "--cuda-path --cuda-module"), (["judge", "--cuda"], ""),
                                (["plan", "--preset", "fu"], "full-llvm")]:
            complete = '. "$0"; COMP_WORDS=(llboot "$@") COMP_CWORD=$#; _llboot; echo "${COMPREPLY[@]}"'
            self.assertEqual(output_of("bash", "-c", complete, path, *words).strip(), expected)

    def test_zsh_completes(self):
        self.generated("zsh", "_llboot")
        terminal = Terminal(self, "zsh", "-f")
        terminal.type(f"fpath=({self.folder} $fpath); autoload compinit; compinit -uD; PS1=ready'> '", "Enter")
        terminal.wait_to_see("^ready>")
        terminal.type("llboot bui", "Tab", "--pres", "Tab", "fu", "Tab")
        terminal.wait_to_see("llboot build --preset=full-llvm")

    def test_the_schema_takes_good_recipes_only(self):
        schema = self.generated("schema", "schema.json")
        good = [*examples("yaml"), llboot("init", "--output", "-", "--stages", 2).stdout]
        for text, valid in [(text, True) for text in good] + [("stages: 4", False), ("prefx: a", False), ("jobs: x", False)]:
            result = subprocess.run([python_with_psutil(), "-c", VALIDATE, schema], input=text, text=True, capture_output=True)
            self.assertEqual((result.returncode == 0, "ValidationError" in result.stderr), (valid, not valid), text + result.stderr)

    def test_init_writes_what_it_finds_and_overwrites_nothing(self):
        llboot("init", "--preset", "core", cwd=self.folder, env={"CUDAARCHS": "80;90"})
        text = (self.folder / "llboot.yaml").read_text()
        self.assertIn("\ncuda: [sm_80, sm_90]\n", text)
        self.assertIn("\n# batch: early\n", text)
        self.assertEqual(llboot_json("plan", cwd=self.folder)["stages"], llboot_json("plan", "--preset", "core", "--cuda", "8.0,9.0")["stages"])
        self.assertIn("already there", llboot("init", cwd=self.folder, code=2).stderr)
        self.assertEqual((self.folder / "llboot.yaml").read_text(), text)

    def test_make_uninstall_undoes_make_install(self):
        make = ["make", "-s", "-C", ROOT, "-o", "all", f"BUILD={os.path.dirname(LLBOOT)}", f"DESTDIR={self.folder}", "prefix=/a b"]
        output_of(*make, "install", env={"PATH": os.environ["PATH"]})
        self.assertIn("llboot 0.", output_of(self.folder / "a b/bin/llboot", "--version"))
        self.assertTrue((self.folder / "a b/share/man/man1/llboot.1").exists())
        output_of(*make, "uninstall", env={"PATH": os.environ["PATH"]})
        self.assertEqual([path for path in self.folder.rglob("*") if path.is_file()], [])


class Watching(TestCase):
    def test_the_live_view_follows_the_build_and_the_terminal(self):
        hold = write(self.folder / "hold", "")
        compiler = script(self.folder / "bin/g++", f'case "$*" in *Call.cpp) while test -e {hold}; do sleep 0.1; done ;; esac\nexec g++ "$@"')
        mini = Mini(self.folder, "--stages", "1", "--no-install", "--host-cc", "gcc", "--host-cxx", compiler, "--memory", "3G", "--tests", "clang")
        mini.suite("clang", "Clang", {"a.test": "RUN: false\n", "b.test": f"RUN: while test ! -e {self.folder}/go; do sleep 0.1; done\n"})
        terminal = Terminal(self, "sh", "-c", '"$@"; echo "exit $?"; sleep 60', "sh", LLBOOT, "build", *mini.arguments())
        for pattern in "Call.cpp", "of 3.0 GiB", r"stage1.build: \d+ of \d+ done":
            terminal.wait_to_see(pattern)
        wait_for(lambda: "done" in llboot("status", mini.work).stdout.splitlines()[-1])
        output_of(*terminal.tmux, "resize-window", "-x", 120, "-y", 30)
        terminal.wait_to_see("^memory +[#.]{40} ")
        hold.unlink()
        terminal.wait_to_see("FAIL: Clang :: a.test")  # while the other test still runs
        write(self.folder / "go", "")
        terminal.wait_to_see("^exit 0")

    def test_the_page_has_everything_and_text_stays_text(self):
        mini = Mini(self.folder, "--stages", "1", "--tests", "clang")
        mini.suite("clang", "Clang", {"<b>.test": "RUN: echo '<script>alert(1)</script>'; false\n", "b.test": "RUN: true\n"})
        mini.build()
        page = llboot("report", mini.work, "--html").stdout
        for piece in "FAIL: Clang :: &#60;b&#62;.test", "&#60;script&#62;alert(1)", "stage1.build", "llvm/lib/Core/", "pinned GCC", "<rect":
            self.assertIn(piece, page)
        self.assertNotRegex(page, r"<script|<b>|src=|href=|url\(")
        self.assertIn(r"- FAIL: Clang :: \<b\>.test", llboot("report", mini.work, "--markdown").stdout)
        slowest = [entry["cpu_seconds"] for entry in llboot_json("report", mini.work)["slowest"]]
        self.assertEqual((len(slowest), slowest), (10, sorted(slowest, reverse=True)))


class Manual(TestCase):
    def test_every_command_in_it_works(self):
        """Each runs beside a finished miniature build; `build` is only planned."""
        mini = Mini(self.folder, "--stages", "1", "--tests", "clang")
        mini.suite("clang", "Clang", {"Driver/a.test": "RUN: true\n"})
        mini.build()
        for name in "build.log", "check-all.log.gz", "yesterday.json", "results.json":
            write(self.folder / name, (mini.work / "results.json").read_bytes())
        write(self.folder / "known.txt", "")
        (easyconfig,) = examples("python")
        write(self.folder / "LLVM-19.1.7.eb", easyconfig)
        commands = [shlex.split(line, comments=True) for text in examples("") for line in text.splitlines() if line.startswith("llboot ")]
        self.assertGreater(len(commands), 10)
        for _, command, *words in commands:
            words = [{"PREFIX": mini.prefix, "WORK": mini.work}.get(word, word) for word in words[:(words + [">"]).index(">")]]
            folder = ["--work", mini.work] if command == "test" else ["--preset", "runtimes"] if command == "doctor" else []
            llboot("plan" if command == "build" else command, *words, *folder, cwd=self.folder, env={"HOME": self.folder})
            (self.folder / "llboot.yaml").unlink(missing_ok=True)
