"""What has changed in a work tree since a commit."""

import os
import re
import tempfile
from decimal import Decimal

from tuner.engine.catalogue import source_type
from tuner.engine.sources.processes import run_process
from tuner.engine.sources.secrets import with_variables
from tuner.engine.sources.world import SOURCE_TIMEOUT, Unobserved, World
from tuner.engine.values import Value

GIT_STATUSES = {"A": "added", "D": "deleted"}


@source_type(
    "git_diff",
    options={
        "git_diff": "the branch, tag or commit that the work started from",
        "timeout": "seconds for each call of git",
    },
)
def diff_work_tree(world: World, *, git_diff: str, timeout: Decimal = SOURCE_TIMEOUT) -> Value:
    """`[{path, status, added, removed}]`: the lines that differ from a commit, untracked files too."""
    base = with_variables(git_diff)

    def git(*arguments: str, **variables: str) -> str:
        code, out, err = run_process(["git", *arguments], world.root, timeout, variables)
        if code:
            cause = err.decode(errors="replace").strip().partition("\n")[0].replace(base, git_diff)
            raise Unobserved(f"git cannot compare with {git_diff}: {cause}")
        return out.decode(errors="replace")

    commit = git("--no-replace-objects", "rev-parse", "--verify", "--end-of-options", f"{base}^{{commit}}").strip()
    top, objects, kind = git(
        "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-path", "objects", "--show-object-format"
    ).splitlines()
    # The agent may have written the repository's settings and index, and so could hide a change or have a program run.
    # An empty repository that borrows only its objects has neither, and leaves the real one untouched.
    with tempfile.TemporaryDirectory() as scratch:
        apart = {"GIT_DIR": scratch, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        git("init", "--quiet", "--bare", "--template=", f"--object-format={kind}", **apart)
        os.mkdir(os.path.join(scratch, "info"))
        with open(os.path.join(scratch, "info", "attributes"), "w") as attributes:
            attributes.write("* !diff -filter -ident\n")
        apart |= {
            "GIT_WORK_TREE": top,
            "GIT_INDEX_FILE": os.path.join(scratch, "index"),
            "GIT_ALTERNATE_OBJECT_DIRECTORIES": objects,
        }
        git("read-tree", commit, **apart)
        git("add", "--all", ":/", **apart)
        compare = ["diff", "--cached", "--no-renames", "--no-ext-diff", "--no-color", commit]
        listed = git(*compare, "--name-status", "-z", **apart).split("\0")
        patches = re.split(r"(?m)^(diff --git .*)\n", git(*compare, "--unified=0", **apart))
    lines: dict[str, list[str]] = {}  # a file that became a link has two patches under one heading
    for heading, patch in zip(patches[1::2], patches[2::2], strict=True):
        lines.setdefault(heading, []).extend(f"\n{patch}".partition("\n@@")[2].split("\n")[1:])
    return [
        {
            "path": path,
            "status": GIT_STATUSES.get(status, "modified"),
            "added": [line[1:].removesuffix("\r") for line in own if line.startswith("+")],
            "removed": [line[1:].removesuffix("\r") for line in own if line.startswith("-")],
        }
        for status, path, own in zip(listed[:-1:2], listed[1::2], lines.values(), strict=True)
    ]
