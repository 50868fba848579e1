"""The tools of the group `analysis` that read JavaScript."""

from __future__ import annotations

from jarlab.ops import Effect, Lines, ReadPath, Rows, WritePath, operation


@operation(group="analysis", title="Inventory JavaScript", effect=Effect.READS)
def analyze_javascript(path: ReadPath | None = None, code: str | None = None) -> Rows:
    """List the files, packages, Express routes, classes and functions of a JavaScript file or project, and
    for each file what translate_javascript would leave as manual work.

    Args:
        path: A file or a project's folder.
        code: In place of path.
    """
    from jarlab.kit.javascript.inventory import inventory

    return inventory(path, code)


@operation(group="analysis", title="Translate JavaScript to Java", effect=Effect.WRITES)
def translate_javascript(
    path: ReadPath | None = None,
    code: str | None = None,
    class_name: str = "Main",
    package_name: str = "",
    output_dir: WritePath | None = None,
    overwrite: bool = False,
) -> Rows | Lines:
    """Translate one script to one Java 17 file that compiles: functions, classes, control flow, strings,
    arrays, objects, maps and sets. Anything else stays as a comment marked MANUAL, is listed, and throws
    if it is reached. The file ends in a long runtime, so outputDir saves reading it.

    Args:
        path: The script.
        code: In place of path.
        class_name: Of the Java class.
        package_name: Default: the unnamed package.
        output_dir: The source folder to write under. Without it the Java is returned.
        overwrite: Replace a file that exists.
    """
    from jarlab.kit.generating.files import Generated, deliver, java_path
    from jarlab.kit.javascript.syntax import Script
    from jarlab.kit.javascript.translator import translate
    from jarlab.kit.walking import read_text, require_one

    require_one(path, code)
    script = Script(read_text(path), path.name) if path else Script(code or "")
    java, manual = translate(script, class_name, package_name)
    if output_dir is None:
        return Lines(java)
    file = Generated(java_path(f"{package_name}.{class_name}"), java)
    delivered = deliver([file], output_dir, overwrite)
    return delivered._replace(lists={**delivered.lists, "manualWork": manual})


@operation(group="analysis", title="Translate Express to Spring Boot", effect=Effect.WRITES)
def translate_webapp(
    path: ReadPath | None = None,
    code: str | None = None,
    package_name: str = "com.example.app",
    output_dir: WritePath | None = None,
    overwrite: bool = False,
) -> Rows:
    """Turn an Express application's routes into a Spring Boot project that builds. A handler with a constant
    answer is translated; any other answers 501 and keeps its JavaScript as a comment. The rest is listed.

    Args:
        path: The application's folder, or its one file.
        code: In place of path.
        package_name: Of the Java classes.
        output_dir: The new project's folder. Without it the files are returned.
        overwrite: Replace files that exist.
    """
    from jarlab.kit.generating.files import deliver
    from jarlab.kit.javascript.modules import Project
    from jarlab.kit.javascript.webapp import Skeleton

    skeleton = Skeleton(Project(path, code), package_name or "com.example.app")
    delivered = deliver(skeleton.files(), output_dir, overwrite)
    return delivered._replace(
        lists={"routes": skeleton.routes, "manualWork": skeleton.manual, **delivered.lists}
    )
