"""What is in a prefix stays true, and nothing of a site's is lost from it or leaks out of it."""
import grp
import json
import os
import shutil
import subprocess
import tarfile

from support import LLBOOT, Mini, TestCase, llboot, llboot_json, module_commands, output_of, wait_for, write


class Installed(TestCase):
    def setUp(self):
        super().setUp()
        self.mini = Mini(self.folder, "--stages", "1")
        self.mini.build()
        self.prefix, self.site = self.mini.prefix, self.mini.prefix / "share/llboot/site"

    def append(self, name, text):
        with open(self.prefix / name, "a") as file:
            file.write(text)

    def reinstall(self, **options):
        return self.mini.build("--only", "install", **options).stderr + self.mini.build().stderr

    def test_a_damaged_prefix_is_repaired(self):
        library, clang = self.prefix / "lib/libCore.a", self.prefix / "bin/clang"
        whole = library.read_bytes()

        def change_unseen():
            before = library.stat()
            library.write_bytes(whole[:-1] + b"?")
            os.utime(library, ns=(before.st_atime_ns, before.st_mtime_ns))

        for harm in change_unseen, library.unlink, lambda: clang.chmod(0o644), (self.site / "clang.cfg").unlink:
            harm()
            llboot("verify", self.prefix, code=3)
            llboot("package", self.prefix, "--output", self.folder, code=3)
            self.assertEqual(llboot_json("status", self.mini.work)["state"], "unfinished")
            self.assertEqual(self.mini.steps_run(), ["install", "verify"])
            self.assertEqual(library.read_bytes(), whole)
        (saved,) = self.mini.work.glob("edits/*/lib/libCore.a")
        self.assertEqual(saved.read_bytes()[-1:], b"?")
        (self.prefix / "share/llboot/manifest.json").unlink()
        self.assertEqual(self.mini.steps_run(), ["install", "verify"])
        self.assertEqual(self.mini.steps_run(), [])

    def test_a_sites_flags_and_module_lines_outlive_a_rebuild(self):
        self.append("share/llboot/site/clang.cfg", "-DFROM_SITE=1\n")
        self.append("bin/clang.cfg", "-DAPPENDED=2")
        self.append("share/llboot/env.sh", 'export MINE="$LLVM_ROOT/mine"\n')
        self.append("share/llboot/lmod/llvm/22.9.9-core.lua", 'setenv("MINE", root .. "/mine")\n')
        self.append("share/llboot/modulefiles/llvm/22.9.9-core", "setenv MINE $root/mine\n")
        write(self.site / "notes/why.txt", "mine")
        self.assertEqual(self.mini.steps_run(), ["verify"])
        self.assertIn("have moved to", self.reinstall())
        self.assertNotIn("have moved to", self.reinstall())
        self.assertEqual(output_of(self.prefix / "bin/clang", "-E", "-P", "-", input="FROM_SITE APPENDED").strip(), "1 2")
        self.assertEqual((self.site / "notes/why.txt").read_text(), "mine")
        for commands, folder in module_commands(self.folder):
            seen = output_of("bash", "-c", f'{commands} && echo "$MINE"', self.prefix / "share/llboot" / folder, self.folder)
            self.assertEqual(seen.strip(), f"{self.prefix}/mine", commands)

    def test_any_other_edit_is_saved_and_announced(self):
        config = self.prefix / "bin/clang++.cfg"
        write(config, "-Wall\n" + config.read_text())
        self.assertIn("bin/clang++.cfg was edited", self.reinstall())
        self.reinstall()
        (saved,) = self.site.glob("replaced/*/bin/clang++.cfg")
        self.assertTrue(saved.read_text().startswith("-Wall\n"))

    def test_a_flag_that_breaks_the_compiler_fails_the_build_and_stays(self):
        self.append("share/llboot/site/clang.cfg", "--no-such-flag\n")
        self.mini.build(code=3)
        self.assertIn("--no-such-flag", (self.site / "clang.cfg").read_text())

    def test_the_group_and_the_mode_stay(self):
        groups = [entry.gr_gid for entry in grp.getgrall()] if os.geteuid() == 0 else os.getgroups()
        group = next((number for number in groups if number != os.getegid()), os.getegid())
        os.chown(self.prefix, -1, group)
        self.prefix.chmod(0o2750)
        self.reinstall()
        self.assertEqual(self.prefix.stat().st_mode & 0o7777, 0o2750)
        self.assertEqual({path.lstat().st_gid for path in [self.prefix, *self.prefix.rglob("*")]}, {group})

    def test_an_install_that_takes_something_away_needs_replace(self):
        self.mini.build("--cuda", "8.0")
        errors = self.mini.build("--projects", "clang", code=3).stderr
        self.assertIn("would take lld, sm_80 out of the prefix", errors)
        self.assertNotIn("] stage1", errors)
        self.mini.build("--until", "stage1.configure")
        self.mini.build("--replace")
        self.assertEqual(self.mini.manifest()["gpus"]["nvptx"], [])

    def test_two_builds_do_not_share_a_prefix(self):
        other = Mini(self.folder / "other", "--stages", "1", "--tests", "clang")
        other.flags[other.flags.index("--prefix") + 1] = self.prefix
        gate = self.folder / "gate"
        other.suite("clang", "Clang", {"a.test": f"RUN: touch {gate}; while test -e {gate}; do sleep 0.1; done\n"})
        with other.start() as build:
            wait_for(gate.exists)
            errors = self.mini.build("--pch", "off", code=None).stderr
            gate.unlink()
        self.assertIn(f"the prefix {self.prefix} is in use by llboot, process {build.pid}", errors)
        self.assertEqual(build.returncode, 0)
        self.assertIn("install", self.mini.steps_run())
        self.assertEqual([path.name for path in self.folder.glob(".prefix*")], [".prefix.llboot-previous"])

    def test_a_package_holds_only_the_toolchain_and_overwrites_nothing(self):
        archive = self.folder / "a.tar.xz"
        llboot("package", self.prefix, "--output", archive)
        packed = archive.read_bytes()
        write(self.prefix / "licence.key", "secret")
        self.append("share/llboot/site/env.sh", "export KEY=secret\n")
        self.assertIn("not packed: licence.key", llboot("package", self.prefix, "--output", archive).stderr)
        self.assertEqual(archive.read_bytes(), packed)
        write(archive, "another")
        self.assertIn("--replace", llboot("package", self.prefix, "--output", archive, code=2).stderr)
        self.assertEqual(archive.read_text(), "another")
        llboot("package", self.prefix, "--output", archive, "--replace")
        self.assertEqual(archive.read_bytes(), packed)


class Fresh(TestCase):
    def setUp(self):
        super().setUp()
        self.mini = Mini(self.folder, "--stages", "1")

    def test_a_first_install_that_fails_in_its_place_does_not_stay(self):
        self.mini.build("--cmake", "MINI_FAULT=FAULT_BROKEN_IN_PLACE", code=3)
        self.assertEqual(sorted(os.listdir(self.folder)), ["source", "work"])

    def test_a_prefix_that_cannot_be_listed_is_refused(self):
        mine = write(self.mini.prefix / "mine", "keep")
        self.mini.prefix.chmod(0o300)
        unprivileged = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
        result = subprocess.run([*unprivileged, LLBOOT, "build", *self.mini.arguments()], capture_output=True, text=True)
        self.mini.prefix.chmod(0o700)
        self.assertEqual((result.returncode, mine.read_text()), (3, "keep"))
        self.assertIn("cannot list the prefix", result.stderr)

    def test_values_and_passwords_stay_out_and_are_asked_for(self):
        secrets = ["--env", "test.TOKEN=hunter2", "--tests", "clang", "--cmake", "MIRROR=https://me:hunter2@mirror.invalid/a"]
        self.mini.suite("clang", "Clang", {"a.test": "RUN: true\n"})
        self.mini.build(*secrets)
        self.assertEqual(self.mini.manifest()["recipe"]["env"], ["test.TOKEN"])
        shown = [llboot("report", self.mini.work, form).stdout for form in ("--json", "--html", "--markdown")]
        shown += [path.read_text(errors="replace") for path in self.mini.prefix.rglob("*") if path.is_file()]
        self.assertNotIn("hunter2", "".join(shown))

        repeat = ["plan", "--recipe", self.mini.prefix / "share/llboot/recipe.yaml", "--work", self.mini.work]
        errors = llboot(*repeat, code=2).stderr
        self.assertIn("--env test.TOKEN=VALUE", errors)
        self.assertIn("--cmake MIRROR=VALUE", errors)
        self.assertEqual(llboot_json(*repeat, *secrets)["stages"], llboot_json("plan", *self.mini.arguments(*secrets))["stages"])

        manifest = self.mini.manifest()  # as 0.1.0 wrote it
        del manifest["sha256"], manifest["cpu_level"]
        manifest["recipe"].update(env=["TOKEN=hunter2"], source=["https://me:hunter2@mirror.invalid/a.tar?key=hunter2"])
        write(self.mini.prefix / "share/llboot/manifest.json", json.dumps(manifest))
        self.assertNotIn("hunter2", llboot("status", self.mini.prefix, "--json").stdout)
        llboot("package", self.mini.prefix, "--output", self.folder / "a.tar.xz")
        shutil.rmtree(self.mini.prefix)
        with tarfile.open(self.folder / "a.tar.xz") as archive:
            self.assertFalse([file.name for file in archive if file.isfile() and b"hunter2" in archive.extractfile(file).read()])
