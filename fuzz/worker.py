"""One fuzzer process: `python -m fuzz.worker TARGET FOLDER SECONDS`. It goes on after a Python exception."""

import json
import os
import signal
import sys
import time
import traceback
from pathlib import Path

import atheris

from fuzz import targets

# Of CPU time, so that a busy machine makes no false finding. Instrumented code is some ten times slower.
HANG_SECONDS = 10
MEMORY_MB = 2048


class Hang(BaseException):
    pass


class Session:
    def __init__(self, target, folder, seconds):
        self.target, self.folder, self.seconds = target, folder, seconds
        self.started, self.spent, self.executions, self.accepted = time.process_time(), 0, 0, 0

    def execute(self, data):
        from jarlab.errors import JarlabError

        signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
        try:
            self.target.run(data)
            self.accepted += 1
        except JarlabError:
            pass
        except (Exception, Hang) as error:
            signal.setitimer(signal.ITIMER_PROF, 0)
            self.keep(data, error)
        signal.setitimer(signal.ITIMER_PROF, 0)
        self.executions += 1
        spent = time.process_time() - self.started
        # A sanitizer's report ends the process without warning, so the counts are written as it goes.
        if spent >= min(self.spent + 1, self.seconds):
            self.spent = spent
            counts = {"seconds": spent, "executions": self.executions, "accepted": self.accepted}
            (self.folder / "counts.json").write_text(json.dumps(counts))
            if spent >= self.seconds:
                os._exit(0)

    def keep(self, data, error):
        """The shortest input for each kind of exception and line of ours."""
        frames = traceback.extract_tb(error.__traceback__)
        ours = [frame for frame in frames if "jarlab" in Path(frame.filename).parts] or frames
        is_anywhere = isinstance(error, Hang | RecursionError)
        last = ours[0] if is_anywhere else frames[-1] if isinstance(error, AssertionError) else ours[-1]
        path = self.folder / "findings" / f"{type(error).__name__}-{Path(last.filename).stem}-{last.lineno}"
        if not path.exists() or len(data) < path.stat().st_size:
            path.write_bytes(data)
            report = "".join(traceback.format_exception(error, limit=-30))
            path.with_suffix(".txt").write_text(report, errors="backslashreplace")


def hang(*_):
    raise Hang(f"One input took more than {HANG_SECONDS} s of CPU time.")


def main(name, folder, seconds):
    folder = Path(folder)
    # The hook stays on throughout, since jarlab imports much of itself on first use.
    with atheris.instrument_imports(include=["jarlab"], enable_loader_override=False):
        from jarlab.errors import JarlabError

        target = targets.load(name)
        # Those imports are slow here, and must count neither as fuzzing nor as a hang.
        for seed in sorted(folder.glob("corpus/seed-*")):
            try:
                target.run(seed.read_bytes())
            except JarlabError:
                continue
        signal.signal(signal.SIGPROF, hang)
        options = [
            f"-artifact_prefix={folder}/findings/",
            f"-rss_limit_mb={MEMORY_MB}",
            "-timeout=300",  # For compiled code, which no Python signal handler can stop.
            "-detect_leaks=0",
            "-report_slow_units=300",
            "-mutate_depth=2",  # More changes at once rarely leave an input that gets far.
        ]
        mutator = {"custom_mutator": target.mutate} if hasattr(target, "mutate") else {}
        session = Session(target, folder, float(seconds))
        atheris.Setup([name, *options, str(folder / "corpus")], session.execute, **mutator)
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
