"""The `jar_*` tools in a running server, on jackson-databind, through the official MCP client.

Each call is about a new copy of the jar, so nothing that the server keeps can answer it. The peer is the
command that an agent would otherwise run.
"""

import shutil
import tempfile

from benchmarks.harness import median_seconds, report, side_by_side
from tests.support.downloads import JACKSON, artifact
from tests.support.mcp import open_lab
from tests.support.programs import jdk_tool

ROUNDS = 21
TARGET_SECONDS, TARGET_CHARACTERS = 0.1, 2600
OTHER_CALLS = {
    "jar_list": {"pattern": "META-INF/*"},
    "jar_find_class": {"name": "Deserializer"},
    "jar_read_entry": {"entry": "META-INF/NOTICE"},
    "jar_search": {"query": "Cannot deserialize"},
    "jar_dependencies": {},
}


def main():
    jar = artifact(JACKSON)
    with tempfile.TemporaryDirectory() as folder, open_lab(folder) as lab:
        lab.env.pop("PYTHONDONTWRITEBYTECODE", None)
        agent = lab.agent("--headless")
        agent.request("list_tools")

        def seconds(tool, rounds=ROUNDS, **arguments):
            copies = [shutil.copy(jar, tempfile.mkdtemp(dir=folder)) for _ in range(rounds)]
            return median_seconds(lambda: agent.call(tool, jar=copies.pop(), **arguments), rounds)

        first = seconds("jar_overview", rounds=1)
        overview = seconds("jar_overview")
        text = agent.call("jar_overview", jar=str(jar))
        others = {tool: seconds(tool, **arguments) for tool, arguments in OTHER_CALLS.items()}

    listing, jdeps = side_by_side(
        [jdk_tool("jar"), "--list", "--file", jar], [jdk_tool("jdeps"), "--multi-release", "base", jar]
    )
    report(
        "`jar_overview` in a running server",
        f"{overview * 1000:.0f} ms, {listing.seconds / overview:.1f}× faster than `jar --list`; "
        f"{first * 1000:.0f} ms as the server's first call",
        f"under {TARGET_SECONDS * 1000:.0f} ms",
        overview < TARGET_SECONDS,
    )
    report(
        "`jar_overview` of jackson-databind",
        f"{len(text):,} characters; `jar --list` prints {len(listing.output):,}",
        f"under {TARGET_CHARACTERS:,}",
        len(text) < TARGET_CHARACTERS,
    )
    print("\n" + ", ".join(f"{tool} {taken * 1000:.0f} ms" for tool, taken in others.items()))
    print(f"jar_dependencies is {jdeps.seconds / others['jar_dependencies']:.1f}× faster than jdeps.")


if __name__ == "__main__":
    main()
