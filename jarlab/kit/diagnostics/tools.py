"""The tools of the group `diagnostics`."""

from __future__ import annotations

from jarlab.ops import Effect, ReadPath, Rows, WritePath, operation


@operation(
    group="diagnostics", title="Check imports against dependencies", effect=Effect.READS, open_world=True
)
def project_diagnostic(path: ReadPath) -> Rows:
    """Compare a Maven or Gradle project's imports with what its dependencies' jars really hold, and check
    its build files. No build is run. Jars that no local cache holds are downloaded.

    Args:
        path: The project's folder, or its build file.
    """
    from jarlab.kit.diagnostics.diagnosis import Diagnosis
    from jarlab.kit.diagnostics.plan import facts
    from jarlab.kit.projects.findings import report

    found = Diagnosis(path)
    return report(
        found.findings,
        {"modules": [*found.module_rows()], "libraries": [*found.library_rows()]},
        facts(found),
    )


@operation(group="diagnostics", title="Advise on dependencies", effect=Effect.READS, open_world=True)
def fix_maven_dependencies(path: ReadPath) -> Rows:
    """Say which dependencies to add, rescope or remove: a snippet for each (for Gradle too), a diff for each
    POM, and what is left to do by hand. Writes nothing.

    Args:
        path: The project's folder, or its build file.
    """
    from jarlab.kit.diagnostics.diagnosis import Diagnosis
    from jarlab.kit.diagnostics.plan import dependency_advice, facts

    found = Diagnosis(path)
    return Rows(dependency_advice(found), facts(found) | {"written": False})


@operation(group="diagnostics", title="Run JavaFX tests headless", effect=Effect.WRITES, open_world=True)
def fix_javafx_headless(path: ReadPath, apply: bool = False) -> Rows:
    """Show the change to a POM or Gradle script that lets JavaFX tests run with no display.

    Args:
        path: The project's folder, or its build file.
        apply: Also write it.
    """
    from jarlab.kit.builds.loading import Build
    from jarlab.kit.diagnostics import headless

    build = Build(path)
    found = headless.fixes(build)
    if apply:
        headless.apply_all(build, found)
    return Rows({"changes": [each.row() for each in found]}, {"written": apply and bool(found)})


@operation(group="diagnostics", title="Plan all fixes", effect=Effect.READS, open_world=True)
def fix_all(path: ReadPath) -> Rows:
    """List in order what to fix in a project: dependencies, headless JavaFX tests, and the high and medium
    findings on Spring, layouts and security. Writes nothing.

    Args:
        path: The project's folder, or its build file.
    """
    from jarlab.kit.diagnostics.plan import plan

    return plan(path)


@operation(group="diagnostics", title="Generate a JDBC helper", effect=Effect.WRITES)
def create_mysql_client(
    class_name: str = "MySqlClient",
    package_name: str = "",
    path: WritePath | None = None,
    overwrite: bool = False,
) -> Rows:
    """Generate a JDBC helper for MySQL and MariaDB, with bound parameters and transactions. It reads DB_URL,
    DB_USER and DB_PASSWORD from the environment.

    Args:
        class_name: Of the helper.
        package_name: Default: the unnamed package.
        path: The source folder to write under. Without it the Java is returned.
        overwrite: Replace a file that exists.
    """
    from jarlab.kit.diagnostics.client import client
    from jarlab.kit.generating.files import deliver

    return deliver(
        [client(class_name, package_name)],
        path,
        overwrite,
        {"missingDependencies": ["com.mysql:mysql-connector-j"]},
    )
