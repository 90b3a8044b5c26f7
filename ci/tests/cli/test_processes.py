"""Commands among other programs: signals, pipes, logs, and modules of the user's."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil
import pytest

import stdrl_lib
from stdrl_lib.cli import main

posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and devices")
STDRL = """
import signal, sys, stdrl_lib.cli
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts deaf to Ctrl-C
sys.exit(stdrl_lib.cli.main())
"""
COMMAND = [sys.executable, "-P", "-c", STDRL]  # like `stdrl`, -P leaves the folder off the path
SHORT = ["pendulum", "--runs", "1", "--trials", "3"]
TINY = ["--alphas", "0.1", "--tuning-runs", "1", "--runs", "2"]
TASK = """
import os, pathlib
import gymnasium as gym

class Task(gym.Env):
    observation_space = action_space = gym.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        pathlib.Path(f"{os.getpid()}.worker").touch()
        return 0, {}

    def step(self, action):
        return 0, PAY, True, False, {}

def doubled():
    return gym.wrappers.TransformReward(Task(), lambda reward: 2 * reward)

PAY = 1
gym.register("Mine-v0", f"{__name__}:Task", max_episode_steps=5)
gym.register("Doubled-v0", f"{__name__}:doubled", max_episode_steps=5)
"""
SCRIPT = """
import importlib, stdrl_lib, mine
def paid(env):
    found = stdrl_lib.compare(env, alphas=[0.1], tuning_runs=1, runs=2, trials=1, workers=2)
    print(found.returns["depression"].mean())

paid("Doubled-v0")
paid(lambda: gym.make("Own-v0"))
gym.register("Nested-v0", lambda: gym.wrappers.ClipReward(gym.make("Doubled-v0"), 0, 5))
paid("Nested-v0")
paid(mine.Task)
pathlib.Path("mine.py").write_text(pathlib.Path("mine.py").read_text().replace("= 1", "= 10"))
paid(importlib.reload(mine).Task)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "mine.py").write_text(TASK)
    return tmp_path


def wait_until(condition):
    """The deadline only keeps a fault from hanging the tests."""
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.slow
def test_entry_points_in_the_main_script_and_edits_between_two_calls(folder):
    main_script = TASK.replace('"Mine-v0"', '"Own-v0"').replace("PAY = 1", "PAY = 3")
    (folder / "mine.py").write_text(TASK.partition("gym.register")[0])
    printed = subprocess.check_output([sys.executable, "-B", "-c", main_script + SCRIPT], text=True)
    assert printed.split() == ["6.0", "3.0", "5.0", "1.0", "10.0"]


@posix
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_workers_end_with_their_parent(how, folder):
    arguments = [
        "compare",
        "mine:Mine-v0",
        "--runs",
        "2",
        "--tuning-runs",
        "5000",
        "--workers",
        "2",
    ]
    process = subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.PIPE)
    # The parent tries the task out too.
    wait_until(lambda: len(list(folder.glob("*.worker"))) == 3 or process.poll() is not None)
    children = psutil.Process(process.pid).children()
    process.send_signal(getattr(signal, how))
    assert len(children) >= 2
    wait_until(lambda: not any(map(alive, children)))
    said = process.communicate()[1].decode()
    assert how == "SIGKILL" or (process.returncode, said.count("\n")) == (130, 1), said


@posix
@pytest.mark.parametrize(
    "call",
    [
        lambda: stdrl_lib.pendulum(runs=2, trials=10**6, dt=0.001),
        lambda: stdrl_lib.compare("stdrl/Pendulum-v0", trials=10**6, runs=2, cells=24),
        lambda: stdrl_lib.run_bandit(schedule=stdrl_lib.Blocks(length=10**5), sessions=2),
    ],
)
def test_ctrl_c_leaves_no_run_going(call):
    """Left alone, each of these would go on for far longer than `wait_until` does."""
    before = set(threading.enumerate())
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        call()
    signal.signal(signal.SIGINT, usual)
    wait_until(lambda: all(thread.daemon for thread in set(threading.enumerate()) - before))


@posix
def test_data_sent_to_standard_output_is_added_to_the_log(folder):
    (folder / "log").write_text("earlier\n")
    with (folder / "log").open("a") as log:
        done = subprocess.run(
            [*COMMAND, *SHORT, "--out", "/dev/stdout"], stdout=log, stderr=subprocess.PIPE
        )
    lines = (folder / "log").read_text().splitlines()
    assert lines[:2] == ["earlier", "run,trial,t_stand,steps,diverged"] and len(lines) == 5
    assert b"N_success" in done.stderr and b"[" not in done.stderr  # one run gives no interval


@posix
def test_a_closed_pipe_gives_no_traceback_and_loses_no_file(folder):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, *SHORT, "--out", "a.csv"], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert (folder / "a.csv").exists()


@pytest.mark.parametrize(
    "arguments",
    [
        ["compare", "FrozenLake-v1", "--out", "a.png", "--plot", "./a.png"],
        ["compare", "yours:Yours-v0", "--out", "yours.py"],
        ["choices", "a.svg", "--plot", "a.svg"],
    ],
)
def test_an_output_replaces_no_input_and_no_other_output(arguments, folder, capsys):
    for name in "a.svg", "yours.py":
        (folder / name).write_text("# mine")
    assert main(arguments) == 2
    assert "would replace" in capsys.readouterr().err


def test_commands_take_a_rule_from_a_module_and_lists_to_tune(folder, capsys):
    (folder / "rules.py").write_text(
        "import stdrl_lib\nhalf = stdrl_lib.FastRule(lambda d, v: 0.5)"
    )
    flags = ["--rules", "rules:half", "count", "--lam", "0", "0.5", "--trials", "3"]
    assert main(["compare", "FrozenLake-v1", *TINY, *flags]) == 0
    assert (
        main(["sweep", "--rule", "rules:half", "--mu", "0", "1", "--runs", "1", "--out", "a"]) == 0
    )
    said = capsys.readouterr().out
    assert "rules:half" in said and "lam 0 0.5" in said
    assert '"rule": "rules:half"' in (folder / "a.settings.json").read_text()
