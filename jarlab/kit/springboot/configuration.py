"""Property files, profiles and containers."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from jarlab.errors import InvalidParams
from jarlab.kit.generating.files import Generated
from jarlab.kit.springboot.build import H2, Dependency
from jarlab.kit.springboot.project import RESOURCES, TEMPLATES, Project
from jarlab.kit.springboot.settings_files import flattened, properties_document, yaml_document


class _Database(NamedTuple):
    scheme: str
    driver: Dependency
    image: str = ""
    prefix: str = ""
    """Of the image's environment variables."""
    data: str = "/var/lib/mysql"
    health_check: tuple[str, ...] = ()

    def url(self, host: str, name: str) -> str:
        return f"jdbc:{self.scheme}://{host}/{name}" if self.image else f"jdbc:h2:mem:{name}"


_DATABASES = {
    "h2": _Database("h2", H2),
    "postgresql": _Database(
        *("postgresql", Dependency("org.postgresql", "postgresql", "runtime"), "postgres:17", "POSTGRES"),
        data="/var/lib/postgresql/data",
        health_check=("CMD", "pg_isready", "--host=127.0.0.1", "--username=app"),
    ),
    "mysql": _Database(
        *("mysql", Dependency("com.mysql", "mysql-connector-j", "runtime"), "mysql:8.4", "MYSQL"),
        health_check=("CMD", "mysqladmin", "ping", "--host=127.0.0.1"),
    ),
    "mariadb": _Database(
        *(
            "mariadb",
            Dependency("org.mariadb.jdbc", "mariadb-java-client", "runtime"),
            "mariadb:11.4",
            "MARIADB",
        ),
        health_check=("CMD", "healthcheck.sh", "--connect", "--innodb_initialized"),
    ),
}
_PRODUCTION = {
    "spring.jpa.hibernate.ddl-auto": "validate",
    "server.error.include-stacktrace": "never",
    "server.shutdown": "graceful",
}


def add_settings(
    project: Project, stem: str, settings: Mapping[str, Any], format_: str = "properties"
) -> None:
    own = "yml" if format_ == "yaml" else "properties"
    text = yaml_document(settings) if format_ == "yaml" else properties_document(settings)
    project.add(Generated(f"{RESOURCES}/{stem}.{own}", text))
    for other in sorted({"properties", "yml", "yaml"} - {own}):
        if project.folder and (project.folder / RESOURCES / f"{stem}.{other}").exists():
            project.notes.append(f"{stem}.{other} exists too. Spring reads both, and .properties wins.")


def application(
    project: Project, name: str | None, database: str, port: int, format_: str, extra: Mapping[str, Any]
) -> None:
    settings = {
        "spring.application.name": name or project.name,
        "server.port": port,
        **_data_source(project, database),
        "spring.jpa.hibernate.ddl-auto": "update",
        "spring.jpa.open-in-view": False,
    }
    add_settings(project, "application", settings | dict(flattened(extra)), format_)


def profiles(
    project: Project, wanted: Sequence[str], database: str | None, format_: str, extra: Mapping[str, Any]
) -> None:
    added = dict(flattened(extra))
    for key in filter(re.compile(r"spring\.profiles\.(active|default|include)").match, added):
        raise InvalidParams(f"Spring refuses {key} in a profile's file.", "Set it in application.properties.")
    for name in listed(wanted, r"[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?", "profile"):
        if name in ("dev", "development", "local"):
            settings = {
                **_data_source(project, "h2"),
                "spring.jpa.hibernate.ddl-auto": "update",
                "logging.level.org.hibernate.SQL": "debug",
                f"logging.level.{project.package}": "debug",
            }
        elif name == "test":
            settings = {**_data_source(project, "h2"), "spring.jpa.hibernate.ddl-auto": "create-drop"}
        else:
            settings = {**_data_source(project, database), **_PRODUCTION}
        add_settings(project, f"application-{name}", settings | added, format_)


def docker(project: Project, database: str, port: int, java_version: int) -> None:
    values = {
        "database": _DATABASES[database],
        "name": project.name,
        "port": port,
        "java_version": java_version,
        "gradle": project.build.gradle,
    }
    for name in ("Dockerfile", ".dockerignore", "compose.yaml"):
        project.add(Generated(name, TEMPLATES.render(name.lstrip("."), **values)))
    project.needs(_DATABASES[database].driver)


def listed(given: Sequence[str], pattern: str, what: str) -> list[str]:
    """The words of a list whose items may hold several, with commas between."""
    words = [word.strip() for item in given for word in item.split(",")]
    if not words:
        raise InvalidParams(f"Give at least one {what}.")
    for word in words:
        if not re.fullmatch(pattern, word, re.ASCII):
            raise InvalidParams(f"{word!r} is no valid {what}.")
    return list(dict.fromkeys(words))


def _data_source(project: Project, name: str | None) -> dict[str, Any]:
    """A server's credentials come from the environment. Without a name, so does all of its address."""
    url = "${DB_URL}"
    if name:
        project.needs(_DATABASES[name].driver)
        url = _DATABASES[name].url("localhost", project.name)
        url = url if name == "h2" else f"${{DB_URL:{url}}}"
    user, password = ("sa", "") if name == "h2" else ("${DB_USER}", "${DB_PASSWORD}")
    return {
        "spring.datasource.url": url,
        "spring.datasource.username": user,
        "spring.datasource.password": password,
    }
