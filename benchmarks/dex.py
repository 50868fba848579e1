"""Opening an app: against androguard and DexKit on ApiDemos, and alone on one of 100,000 classes.

Each contender runs in a new process and times itself, after its imports.
"""

import os
import re
import tempfile
import zipfile

from benchmarks.harness import cold, python, report, side_by_side
from tests.support.dex import signed
from tests.support.downloads import API_DEMOS, CACHE, apk

CLASSES = 100_000

TIMED = """
import json, psutil, sys, time
{imports}
imported = psutil.Process().memory_info().rss / (1 << 20)
started = time.perf_counter()
{work}
print(json.dumps(dict(seconds=time.perf_counter() - started, imported=imported, count={count})))
"""
OURS = TIMED.format(
    imports="import jarlab.api, jarlab.workspace.opening, jarlab.analysis.catalog, jarlab.index.tables\n"
    "import jarlab.index.scanning, jarlab.formats.scan.dex_classes, jarlab.formats.scan.inflate\n"
    "if sys.argv[2] == 'pandas': import jarlab.index.frames",
    work="ws = jarlab.open(sys.argv[1])\n"
    "take = ws.arrow if sys.argv[2] == 'arrow' else lambda name: getattr(ws, name)\n"
    "tables = [take(name) for name in ('classes', 'methods', 'calls', 'strings')]",
    count="len(tables[0])",
)
ANDROGUARD = TIMED.format(
    imports="import loguru; loguru.logger.remove()\n"
    "from androguard.core.apk import APK\n"
    "from androguard.core.dex import DEX\n"
    "from androguard.core.analysis.analysis import Analysis",
    work="analysis = Analysis()\n"
    "for data in APK(sys.argv[1]).get_all_dex(): analysis.add(DEX(data))\n"
    "analysis.create_xref()",
    count="len(list(analysis.get_internal_classes()))",
)
DEXKIT = TIMED.format(
    imports="from dexllm import DexKit",
    work="kit = DexKit(sys.argv[1])\nkit.warm_analysis_caches()",
    count="len(kit.list_classes())",
)


def large_app():
    """ApiDemos' code over and over, each copy in packages of its own: 145 MB of DEX, 2.2 million calls."""
    path = CACHE / f"classes-{CLASSES}.apk"
    if not path.exists():
        with zipfile.ZipFile(apk(API_DEMOS)) as real:
            dex, manifest = real.read("classes.dex"), real.read("AndroidManifest.xml")
        own_packages = re.compile(rb"Lan(?=droidx/|droid/support/)|Lko(?=tlin)|Lio(?=/)|Lor(?=g/(?:int|jet))")
        with zipfile.ZipFile(path.with_suffix(".part"), "w", zipfile.ZIP_DEFLATED) as app:
            app.writestr("AndroidManifest.xml", manifest)
            for copy in range(20):
                renamed = own_packages.sub(lambda found, copy=copy: b"%b%c" % (found[0][:2], 65 + copy), dex)
                app.writestr(f"classes{copy + 1 if copy else ''}.dex", signed(renamed))
        path.with_suffix(".part").replace(path)
    return path


def seconds(run):
    return run.figures["seconds"]


def main():
    app = apk(API_DEMOS)
    frames, arrow, dexkit = side_by_side(
        python(OURS, app, "pandas"), python(OURS, app, "arrow"), python(DEXKIT, app), rounds=7, key=seconds
    )
    androguard = cold(*python(ANDROGUARD, app))
    assert len({run.figures["count"] for run in (frames, arrow, dexkit, androguard)}) == 1
    for form, ours in (("DataFrames", frames), ("Arrow", arrow)):
        work = f"ApiDemos to four tables, as {form}"
        speed, memory = seconds(androguard) / seconds(ours), ours.megabytes / androguard.megabytes
        figure = f"{seconds(ours):.3f} s; androguard {seconds(androguard):.1f} s: {speed:.0f}× faster"
        report(work, figure, "50× faster", speed >= 50)
        figure = f"{ours.megabytes:.0f} MB; androguard {androguard.megabytes:.0f} MB: {memory:.2f}×"
        report(f"{work}: peak memory of the process", figure, "under 0.25×", memory < 0.25)
        used, theirs = (run.megabytes - run.figures["imported"] for run in (ours, androguard))
        figure = f"{used:.0f} MB; androguard {theirs:.0f} MB: {used / theirs:.2f}×"
        report(f"{work}: peak memory, imports excluded", figure, "under 0.25×", used / theirs < 0.25)
        ratio = seconds(ours) / seconds(dexkit)
        report(work, f"DexKit {seconds(dexkit):.3f} s: {ratio:.2f}× its time", "level", ratio <= 1)
    (large,) = side_by_side(python(OURS, large_app(), "arrow"), rounds=3, key=seconds)
    assert large.figures["count"] >= CLASSES
    report(
        f"An app of {large.figures['count']:,} classes to four tables, as Arrow",
        f"{seconds(large):.2f} s, {large.megabytes:.0f} MB",
        "under 5 s and 1 GB",
        seconds(large) < 5 and large.megabytes < 1000,
    )


if __name__ == "__main__":
    # Opening looks for unsaved edits, and the user's own must not count.
    with tempfile.TemporaryDirectory() as home:
        os.environ["JARLAB_HOME"] = home
        main()
