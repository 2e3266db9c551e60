"""A seeded git history on LLVM's source, with three commits that do not build and one miscompile."""
import random
import subprocess
from dataclasses import dataclass
from pathlib import Path

SEED = 1
KINDS = ["library"] * 85 + ["test"] * 60 + ["doc"] * 24 + ["header"] * 24 + ["broken"] * 3 + ["miscompile"]
# Each broken commit is followed by one that mends it, which makes 200.
BREAKABLE = ("llvm/lib/CodeGen/MachineSink.cpp", "llvm/lib/IR/Verifier.cpp", "llvm/lib/MC/MCStreamer.cpp")
# With this, a branch on `a < b` that the back end inverts is taken the wrong way when a == b.
MISCOMPILED = "llvm/lib/Target/X86/X86InstrInfo.cpp"
RIGHT, WRONG = "case X86::COND_L:\n    return X86::COND_GE;", "case X86::COND_L:\n    return X86::COND_G; // wrong"


def git(repository: Path, *arguments: str, feed: bytes | None = None) -> str:
    argv = ["git", "-C", str(repository), "-c", "user.name=llboot", "-c", "user.email=llboot@localhost", *arguments]
    return subprocess.run(argv, input=feed, stdout=subprocess.PIPE, check=True).stdout.decode(errors="surrogateescape")


@dataclass
class History:
    good: str
    bad: str  # 200 commits later
    culprit: str
    mended: str  # one more, which takes the miscompile out again


def candidates(files: list[str]) -> dict[str, list[str]]:
    def among(folder: str, suffix: str) -> list[str]:
        return [name for name in files if name.startswith(folder) and name.endswith(suffix)]

    libraries = [name for name in among("llvm/lib/", ".cpp") if "/Target/" not in name or "/X86/" in name]
    return {"library": libraries, "test": among("llvm/test/CodeGen/", ".ll"), "doc": among("llvm/docs/", ".rst"),
            "header": among("llvm/include/llvm/", ".h")}


def make_history(repository: Path) -> History:
    """On top of the repository's first commit, as the branch `history`. The same each time."""
    good = git(repository, "rev-list", "--max-parents=0", "HEAD").strip()
    choices = candidates(git(repository, "ls-tree", "-r", "--name-only", good).splitlines())
    chance, breakable = random.Random(SEED), list(BREAKABLE)
    texts: dict[str, str] = {}
    commits: list[tuple[str, str, str]] = []

    def commit(subject: str, name: str, old: str, new: str) -> None:
        text = texts.get(name) or git(repository, "show", f"{good}:{name}")
        if old and text.count(old) != 1:
            raise SystemExit(f"{name} does not have this once: {old}")
        texts[name] = text.replace(old, new) if old else text + new
        commits.append((subject, name, texts[name]))

    for number, kind in enumerate(chance.sample(KINDS, len(KINDS))):
        if kind == "miscompile":
            commit(kind, MISCOMPILED, RIGHT, WRONG)
        elif kind == "broken":
            commit(kind, breakable[-1], "", "#error broken\n")
            commit("mend", breakable.pop(), "#error broken\n", "")
        else:
            commit(kind, chance.choice(choices[kind]), "", {
                "library": f"\nint change{number}(int);\nint change{number}(int x) {{ return x + {number}; }}\n",
                "header": f"\nint change{number}(int);\n", "test": f"\n; change {number}\n", "doc": f"\nChange {number}.\n"}[kind])
    commit("mend", MISCOMPILED, WRONG, RIGHT)

    stream = f"reset refs/heads/history\nfrom {good}\n".encode()
    for subject, name, text in commits:
        data = text.encode(errors="surrogateescape")
        stream += (f"commit refs/heads/history\ncommitter llboot <llboot@localhost> 0 +0000\ndata {len(subject)}\n{subject}\n"
                   f"M 644 inline {name}\ndata {len(data)}\n").encode() + data + b"\n"
    git(repository, "fast-import", "--quiet", "--force", feed=stream)
    return History(good, *git(repository, "rev-parse", "history~", "history^{/miscompile}", "history").split())
