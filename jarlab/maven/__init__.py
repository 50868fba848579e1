"""Maven artifacts by their coordinates, from the caches on this machine or from a repository."""

from jarlab.maven.artifacts import dependencies, fetch, find_local
from jarlab.maven.coordinates import Coordinates, is_coordinates
from jarlab.maven.errors import ArtifactNotFound, DownloadFailed
from jarlab.maven.identity import coordinates_of, embedded_coordinates

__all__ = [
    "ArtifactNotFound",
    "Coordinates",
    "DownloadFailed",
    "coordinates_of",
    "dependencies",
    "embedded_coordinates",
    "fetch",
    "find_local",
    "is_coordinates",
]
