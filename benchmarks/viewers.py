"""The viewers in JupyterLab and Chromium, on the JDK's classes: from the user's act to the painted answer."""

import statistics
import tempfile
from pathlib import Path

from benchmarks.harness import environment, jdk_jar, report
from tests.support.browser import chromium, command, in_kernel, jupyter, run_all
from tests.support.handmade import Handmade
from tests.support.programs import make_jar

CLASSES = ["java.util.HashMap", "java.lang.String", "java.util.regex.Pattern", "java.lang.Thread"]
WORDS = ["hashmap", "String.value", "e"]
OTHER_VIEWERS = [
    "jarlab.view(ws, 'java.util.HashMap')",
    "GraphViewer(ws, 'packages')",
    "TableViewer(ws, 'calls')",
    "TreemapViewer(ws)",
    "DiffViewer(ws.outline('java.util.HashMap'), ws.outline('java.util.TreeMap'))",
]

# Runs `act`, and waits for the frame after the one in which `done` first holds. Both see the viewer as $.
_TIMED = """async ([act, done]) => {
    const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
    const $ = (selector) => document.querySelector(".jarlab-viewer")?.shadowRoot.querySelector(selector);
    const received = [];
    const count = (_, {msg, direction}) => direction === "recv" && received.push(msg);
    const frame = () => new Promise(requestAnimationFrame);
    const isDone = new Function("$", `return ${done}`);
    kernel.anyMessage.connect(count);
    const started = performance.now();
    new Function("$", act)($);
    do {
        await frame();
        if (performance.now() - started > 120000) throw new Error(`Never true: ${done}`);
    } while (!isDone($));
    await new Promise((painted) => setTimeout(painted));
    const milliseconds = performance.now() - started;
    kernel.anyMessage.disconnect(count);
    return [milliseconds, new Blob(received.map((message) => JSON.stringify(message))).size / 1000];
}"""


def timed(page, act, done):
    return page.evaluate(_TIMED, [act, done])


def rows(work, samples, target):
    times, sizes = zip(*samples, strict=True)
    median = statistics.median(times)
    worst = f" (worst of {len(times)}: {max(times):.0f} ms)" if len(times) > 1 else ""
    report(work, f"{median:.0f} ms{worst}", f"under {target} ms", median < target)
    report(f"{work}: sent", f"{max(sizes):.0f} KB at most", "under 200 KB", max(sizes) < 200)


def search(page, text):
    """A new drawing replaces all rows, and with them the mark put among the old ones."""
    act = f"""$('.tree .extent').firstChild.append(Object.assign(document.createElement('i'), {{id: 'old'}}));
        $('.tree input').value = {text!r}; $('.tree input').dispatchEvent(new Event('input'))"""
    return timed(page, act, "!$('#old')")


def typing(page, words):
    page.get_by_role("searchbox").focus()
    search(page, "x")
    return [search(page, word[:length]) for word in words for length in range(1, len(word) + 1)]


def jump(page, name):
    search(page, name)
    title = name.rpartition(".")[2]
    return timed(page, "$('.tree .row').click()", f"$('.code .title strong')?.textContent === {title!r}")


def turn(page, number):
    act = f"$('.table .page').value = '0{number}'; $('.table .page').dispatchEvent(new Event('change'))"
    return timed(page, act, f"$('.table .page').value === '{number}'")


def explorer(server, browser, jar):
    """The page, and the figures of its first paint."""
    opening = f"import jarlab; ws = jarlab.open({str(jar)!r}); ws.arrow('classes'); ws.arrow('type_refs');"
    page = server.open_notebook(browser, ["jarlab.view(ws)"])
    in_kernel(page, opening)
    run = "jupyterapp.commands.execute('notebook:run-all-cells')"
    return page, timed(page, run, "$('.tree [role=treeitem]')")


def many_classes(path, count):
    names = (f"com/vendor{number % 40}/part{number % 1000}/Widget{number}Factory" for number in range(count))
    return make_jar(path, {f"{name}.class": bytes(Handmade(name)) for name in names})


def main():
    with tempfile.TemporaryDirectory() as temporary:
        folder, jar = Path(temporary), jdk_jar()
        env = environment(JARLAB_HOME=str(folder / "home"), PYTHONDONTWRITEBYTECODE="")
        with jupyter(folder, env=env) as server, chromium() as browser:
            page, first = explorer(server, browser, jar)
            rows("First paint of the explorer, imports included", [first], 1000)
            rows("A keystroke in search", typing(page, WORDS), 100)
            for name in CLASSES:
                jump(page, name)
            rows("A jump to a cached class", [jump(page, name) for name in CLASSES * 4], 100)

            page.get_by_role("tab", name="Tables").click()
            page.locator(".table[aria-busy=false] td").first.wait_for()
            page.get_by_role("combobox", name="Table").select_option("type_refs")
            page.get_by_role("button", name="type", exact=True).click()
            page.locator("th[aria-sort]").wait_for()
            size = page.locator(".table [role=status]").inner_text()
            rows(
                f"A page of `type_refs`, {size}, sorted", [turn(page, n) for n in range(100, 2000, 100)], 100
            )
            page.context.close()
            server.end_kernels()

            page, _ = explorer(server, browser, many_classes(folder / "many.jar", 100_000))
            rows(
                "A keystroke in search, 100,000 made-up classes", typing(page, ["widget123", "part7.w"]), 100
            )
            page.context.close()
            server.end_kernels()

            opening = f"import jarlab; from jarlab.viewers import *; ws = jarlab.open({str(jar)!r})"
            page = server.open_notebook(browser, [opening, *OTHER_VIEWERS], name="five.ipynb")
            run_all(page)
            page.locator(".diff .added").first.wait_for()
            command(page, "docmanager:save")
            size = (folder / "five.ipynb").stat().st_size / 1000
            report("A saved notebook with five viewers", f"{size:.0f} KB", "under 1 MB", size < 1000)


if __name__ == "__main__":
    main()
