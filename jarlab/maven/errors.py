"""The two ways in which fetching fails."""

from jarlab.errors import JarlabError


class ArtifactNotFound(JarlabError):
    """Every repository answered, and none has the file."""

    code = "ARTIFACT_NOT_FOUND"


class DownloadFailed(JarlabError):
    """The file may exist, but it did not arrive whole, or downloads are forbidden."""

    code = "DOWNLOAD_FAILED"
