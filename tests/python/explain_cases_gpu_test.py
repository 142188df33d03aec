"""Runs tests/explain/cases under `ferry explain`, on a GPU. FERRY_RECORD=1 saves the runs.

Importing a framework takes longer than a case's run. So a batch of runs start together and import,
and then take turns. None imports during another's turn, as that would slow its loop by a third.
"""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from explain_cases import ROOT, cases, check_all
from needs import needs_tracing, skip_for_lack_of

IMPORTS = {"torch": "torch, torch._dynamo", "jax": "jax.numpy", "cupy": "cupy"}

# Python runs this before the program. Forked workers share the lock, so it is given up by name.
TAKE_TURN = """
import atexit, fcntl, os
if modules := os.environ.pop("CASE_IMPORTS", ""):
    lock, owner = open(os.environ["CASE_LOCK"], "w"), os.getpid()
    fcntl.flock(lock, fcntl.LOCK_SH)
    exec("import " + modules)
    fcntl.flock(lock, fcntl.LOCK_EX)
    atexit.register(lambda: os.getpid() == owner and fcntl.flock(lock, fcntl.LOCK_UN))
"""


def frameworks_in(case):
    return re.findall(r"^(?:import|from) (torch|jax|cupy)\b", case.file.read_text(), re.MULTILINE)


def prepare(case, scratch):
    (scratch / case.file.stem).mkdir()
    shutil.copy(case.file, scratch / case.file.stem)
    if case.file.suffix == ".cu":
        flags = [
            "-O2",
            "-g",
            "-std=c++20",
            "-arch=native",
            "-Icommon/include",
            "-lcublas",
            "-lcufft",
        ]
        words = [os.environ.get("FERRY_NVCC", "nvcc"), case.file, *flags]
        subprocess.run([*words, "-o", scratch / "bin" / case.file.stem], cwd=ROOT, check=True)


def run(case, mode, scratch):
    folder = scratch / case.file.stem
    words = [os.environ["FERRY_PROGRAM"], "explain", "--save", folder / f"{mode}.trace", "--"]
    settings = {"PATH": f"{scratch / 'bin'}:{os.environ['PATH']}"}
    if case.file.suffix == ".cu":
        words = ["flock", scratch / "lock", *words, case.file.stem, mode]
    else:
        words += ["python3", os.path.relpath(case.file, ROOT), mode]
        settings |= {
            "PYTHONPATH": str(scratch),
            "CASE_IMPORTS": IMPORTS[frameworks_in(case)[0]],
            "CASE_LOCK": str(scratch / "lock"),
            "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
        }
    ran = subprocess.run(words, cwd=ROOT, env=os.environ | settings, capture_output=True, text=True)
    printed = re.findall(r"^\w+=.*\n", ran.stderr, re.MULTILINE)
    (folder / f"{mode}.txt").write_text("".join(printed) if "loop_ms" in ran.stderr else ran.stderr)


def save(case, scratch):
    case.archive.parent.mkdir(exist_ok=True)
    with tarfile.open(case.archive, "w:xz") as archive:
        for file in sorted((scratch / case.file.stem).iterdir()):
            archive.add(file, file.name)


def require_gpu_and_frameworks():
    needs_tracing()
    for module in ("torch", "torchvision", "jax", "cupy"):
        look = f"import importlib.util as u; assert u.find_spec('{module}')"
        if subprocess.run(["python3", "-c", look]).returncode != 0:
            skip_for_lack_of(module)


def main(scratch):
    require_gpu_and_frameworks()
    (scratch / "bin").mkdir()
    (scratch / "sitecustomize.py").write_text(TAKE_TURN)
    compiled_last = sorted(cases(), key=lambda case: case.file.suffix == ".cu")
    runs = [(case, mode) for case in compiled_last for mode in case.modes]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda case: prepare(case, scratch), cases()))
        for first in range(0, len(runs), os.cpu_count()):
            list(pool.map(lambda each: run(*each, scratch), runs[first : first + os.cpu_count()]))
        if os.environ.get("FERRY_RECORD"):
            list(pool.map(lambda case: save(case, scratch), cases()))
    return check_all(lambda case: scratch / case.file.stem) != cases()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
