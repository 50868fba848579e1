"""Things that hold named entries: zip files, directories, the JDK image."""

from jarlab.formats.containers.base import Container, Problem

__all__ = ["Container", "Problem"]
