"""Runs tests/explain/cases under `ferry explain`, on a GPU. FERRY_RECORD=1 saves the runs.

Importing a framework takes longer than a case's run. So a batch of runs start together and import,
and then take turns. None imports during another's turn, which would disturb its timing.

A shared host's speed also wanders by itself, by as much as half. That can swamp a gain that is
small beside its loop. Such a case is run three times, and the pair with the median gain is judged.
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

from explain_cases import ROOT, cases, check_all, loop_ms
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


def compile_if_cuda(case, scratch):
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


def run(case, mode, folder, scratch):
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


def run_round(chosen, number, scratch, pool):
    """Returns each case's folder, with its program and its runs."""
    folders = {case: scratch / f"{case.file.stem}.{number}" for case in chosen}
    runs = []
    for case in sorted(chosen, key=lambda case: case.file.suffix == ".cu"):  # these import nothing
        folders[case].mkdir()
        shutil.copy(case.file, folders[case])
        runs += [(case, mode, folders[case], scratch) for mode in case.modes]
    for first in range(0, len(runs), os.cpu_count()):
        list(pool.map(lambda each: run(*each), runs[first : first + os.cpu_count()]))
    return folders


def gain_ms(folder):
    return loop_ms(folder, "bad") - loop_ms(folder, "good")


def has_small_gain(case, folder):
    return case.has_estimate and gain_ms(folder) < 2 * loop_ms(folder, "good")


def save(case, folder):
    case.archive.parent.mkdir(exist_ok=True)
    with tarfile.open(case.archive, "w:xz") as archive:
        for file in sorted(folder.iterdir()):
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
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda case: compile_if_cuda(case, scratch), cases()))
        folders = run_round(cases(), 1, scratch, pool)
        repeated = [case for case in cases() if has_small_gain(case, folders[case])]
        rounds = [folders, *(run_round(repeated, number, scratch, pool) for number in (2, 3))]
        for case in repeated:
            pairs = sorted((each[case] for each in rounds), key=gain_ms)
            print(case.file.name, "gained", [round(gain_ms(pair)) for pair in pairs], "ms")
            folders[case] = pairs[1]
        if os.environ.get("FERRY_RECORD"):
            list(pool.map(lambda case: save(case, folders[case]), cases()))
    return check_all(folders.get) != cases()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
