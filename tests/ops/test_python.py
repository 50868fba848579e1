import sys
import threading

import pytest

from jarlab.errors import JarlabError, Timeout
from tests.support.tools import call


def test_variables_last_and_both_streams_are_captured(capsys):
    streams = sys.stdout, sys.stderr
    assert call("run_python", code="import sys; kept = 20") == "(no output)"
    assert call("run_python", code="print('a'); print('b', file=sys.stderr)\nkept + 1") == "a\nb\n21\n"
    assert (sys.stdout, sys.stderr) == streams
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("code", "said"),
    [
        (
            "print('so far')\n1 / 0",
            r"ZeroDivisionError: division by zero \(line 2\)\nIt had printed:\nso far",
        ),
        ("def f(:", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit: 3"),
    ],
)
def test_a_failure_says_where_and_what_was_printed(code, said):
    with pytest.raises(JarlabError, match=said) as raised:
        call("run_python", code=code)
    assert raised.value.code == "PYTHON_ERROR"


def test_a_loop_is_stopped_at_the_time_out():
    with pytest.raises(Timeout, match="was stopped"):
        call("run_python", code="while True: pass", timeout=0.1)
    for thread in threading.enumerate():
        if thread.name == "jarlab-python":
            thread.join(30)
            assert not thread.is_alive()
