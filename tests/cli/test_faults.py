"""Compilers that die, disks that fill, signals, and a second llboot."""
import os
import signal
import socket
import subprocess
import threading
import time
from pathlib import Path

from support import (MINI_ANSWER, Mini, TestCase, edit, llboot, llboot_json, odd_file_system, script, wait_for, write)


class Faults(TestCase):
    def compiler(self, text):
        """GCC behind a script that has its say first."""
        path = script(self.folder / "bin/g++", f'{text}\nexec g++ "$@"')
        return Mini(self.folder, "--stages", "1", "--no-install", "--host-cc", "gcc", "--host-cxx", path)

    def test_a_batch_that_is_killed_for_memory_is_split_and_a_file_runs_again(self):
        once = self.folder / "once"
        mini = self.compiler(f"""case "$*" in
*" -c "*Core.dir*.parts/*.cpp) kill -9 $$ ;;
*Call.cpp) test -e {once} || {{ touch {once}; kill -9 $$; }} ;;
esac""")
        self.assertIn("splitting it would change what ships", mini.build("--batch", "all", code=1).stderr)
        mini.build("--stages", "2", "--until", "stage1.build")
        self.assertTrue(once.exists())
        self.assertEqual(mini.answer(1), MINI_ANSWER)
        self.assertNotIn("Core", "".join(path.read_text() for path in (mini.work / "batches").iterdir()))

    def test_a_full_disk_is_explained_and_the_build_resumes(self):
        full = write(self.folder / "full", "")
        mini = self.compiler(f'case "$*" in *Load.cpp) test -e {full} && exec g++ -E -x c++ /dev/null -o /dev/full ;; esac')
        self.assertIn("the disk is full", mini.build(code=1).stderr)
        before = mini.objects(1)
        full.unlink()
        mini.build()
        self.assertEqual(set(mini.rebuilt(1, before)) & set(before), set())
        self.assertEqual(mini.answer(1), MINI_ANSWER)

    def test_a_compiler_that_needs_its_library_path_keeps_it(self):
        mini = self.compiler('test "$LD_LIBRARY_PATH" = /module/lib || exit 127')
        mini.build(env={"LD_LIBRARY_PATH": "/module/lib"})
        self.assertEqual(llboot_json("plan", env={"LD_LIBRARY_PATH": "/module/lib"})["keep_environment"], [])

    def test_a_crash_keeps_its_reproducer(self):
        mini = Mini(self.folder, "--stages", "1", "--host-cc", "clang-22")
        edit(mini.source / "llvm/lib/Support/Gamma.cpp", "#ifdef", "#pragma clang __debug crash\n#ifdef")
        self.assertIn("crashes/ in the work directory", mini.build(code=1).stderr)
        self.assertEqual(sorted(path.suffix for path in (mini.work / "crashes").glob("Gamma-*")), [".cpp", ".sh"])

    def test_a_crash_of_gcc_keeps_its_reproducer(self):
        mini = self.compiler('case "$*" in *" -E") ;; *Gamma.cpp*) echo "internal compiler error: Aborted"; exit 1 ;; esac')
        self.assertIn("crashes/ in the work directory", mini.build(code=1).stderr)
        (source,), (command,) = ((mini.work / "crashes").glob(f"Gamma*.{kind}") for kind in ("ii", "sh"))
        self.assertNotIn("#ifdef", source.read_text())
        self.assertIn("internal compiler error", subprocess.run(command, capture_output=True, text=True).stdout)
        script(self.folder / "bin/g++", 'exec g++ "$@"')
        self.assertEqual(subprocess.run(command).returncode, 0)

    def test_a_file_that_is_killed_even_alone_is_explained(self):
        mini = self.compiler('case "$*" in *" -c "*Core.dir*.parts/*.cpp | *Call.cpp) kill -9 $$ ;; esac')
        for batch in "none", "all":
            self.assertIn("ran out of memory, even when it ran alone", mini.build("--batch", batch, code=1).stderr)

    def test_a_race_gets_one_more_try(self):
        tries = self.folder / "tries"
        mini = self.compiler(f"""case "$*" in *Call.cpp)
    echo >>{tries}
    test $(wc -l <{tries}) -gt 3 || {{ echo "offload-tblgen/A.h:1:1: fatal error: 'cstdint' file not found"; exit 1; }} ;;
esac""")
        self.assertEqual(mini.build(code=1).stderr.count("trying once more"), 1)
        self.assertIn("trying once more", mini.build().stderr)
        self.assertEqual(mini.answer(1), MINI_ANSWER)

    def test_what_a_cut_configure_left_is_not_trusted(self):
        mini = Mini(self.folder, "--stages", "1", "--no-install")
        cut = write(self.folder / "cut", "")
        with open(mini.source / "llvm/CMakeLists.txt", "a") as project:
            project.write(f'if(EXISTS "{cut}")\n  message(FATAL_ERROR cut)\nendif()\n')
        mini.build(code=1)
        (description,) = mini.work.glob("stage1/CMakeFiles/*/CMakeCXXCompiler.cmake")
        write(description, "")
        nested = [write(mini.work / f"stage1/runtimes/{name}-bins/CMakeCache.txt", "") for name in ("builtins", "runtimes")]
        write(mini.work / "stage1/runtimes/builtins-stamps/builtins-configure", "")
        cut.unlink()
        mini.build()
        self.assertEqual(mini.answer(1), MINI_ANSWER)
        self.assertEqual([path.exists() for path in nested], [True, False])

    def test_half_an_object_is_never_taken_for_a_whole_one(self):
        stall = self.folder / "stall"
        mini = self.compiler(f"""case "$*" in *Call.cpp)
    test -e {stall} && {{ printf half >CMakeFiles/Core.dir/lib/Core/Call.cpp.o; rm {stall}; exec sleep 600; }} ;;
esac""")
        mini.build()
        edit(mini.source / "llvm/lib/Core/Call.cpp", "scaled(3)", "scaled(4)")
        write(stall, "")
        with mini.start() as build:
            wait_for(lambda: not stall.exists())
            build.kill()
        mini.build()
        self.assertEqual(mini.answer(1), MINI_ANSWER + 1)


class Holders(TestCase):
    def slow_build(self):
        mini, marker = Mini(self.folder, "--stages", "1"), self.folder / "sleeper"
        with open(mini.source / "llvm/CMakeLists.txt", "a") as project:
            project.write(f'add_custom_target(slow ALL COMMAND sh -c "echo $$ > {marker}; exec sleep 600" VERBATIM)\n')
        return mini, marker

    def test_a_second_llboot_is_told_and_a_signal_stops_every_child(self):
        mini, marker = self.slow_build()
        for sent in signal.SIGTERM, signal.SIGHUP, signal.SIGKILL:
            with mini.start() as build:
                wait_for(lambda: marker.exists() and marker.read_text())
                self.assertIn(f"process {build.pid} on", mini.build(code=1).stderr)
                self.assertEqual(llboot_json("status", mini.work)["state"], "running")
                llboot("clean", "--work", mini.work, code=1)
                build.send_signal(sent)
            self.assertEqual(build.returncode, -sent)
            command = Path("/proc", marker.read_text().strip(), "cmdline")
            wait_for(lambda: not subprocess.run(["cat", command], capture_output=True).stdout, 10)
            states = {step["id"]: step["state"] for step in llboot_json("status", mini.work)["steps"]}
            self.assertEqual((states["stage1.configure"], states["stage1.build"]), ("done", "stopped"))
            marker.unlink()

    def test_where_the_file_system_has_no_locks(self):
        mini, marker = self.slow_build()
        env = odd_file_system(f'NO_LOCKS_IN="{self.folder}"')
        with mini.start(env=env) as build:
            wait_for(marker.exists)
            self.assertIn(f"process {build.pid} on {socket.gethostname()}", os.readlink(mini.work / "llboot.lease"))
            self.assertIn(f"process {build.pid} on", mini.build(code=1, env=env).stderr)
            build.kill()
        mini.build("--until", "stage1.configure", env=env)
        self.assertNotIn("llboot.lease", os.listdir(mini.work))

    def test_another_nodes_lease_counts_while_it_is_renewed(self):
        mini, env = Mini(self.folder), odd_file_system(f'NO_LOCKS_IN="{self.folder}"')
        mini.build("--until", "patch", env=env)
        lease, done = mini.work / "llboot.lease", threading.Event()
        lease.symlink_to("format 1, process 77 on node042")

        def renew():
            while not done.wait(0.2):
                os.utime(lease, follow_symlinks=False)

        renewer = threading.Thread(target=renew)
        renewer.start()
        errors = mini.build("--until", "patch", code=None, env=env).stderr
        done.set()
        renewer.join()
        self.assertIn("in use by llboot, process 77 on node042", errors)
        os.utime(lease, (time.time() - 100,) * 2, follow_symlinks=False)
        mini.build("--until", "patch", env=env)
