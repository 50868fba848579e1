"""The ways in which a corpus's directory can be of no use."""

from jarlab.errors import JarlabError

ORDER = "The sources come first, and then the corpus's directory, which the first time is new or empty."
"""What to say where a source seems to stand in the directory's place, or the reverse."""


class BadCorpus(JarlabError):
    """The directory holds something else, or a damaged corpus."""

    code = "BAD_CORPUS"


class CorpusBusy(JarlabError):
    """Another run is writing to the directory."""

    code = "CORPUS_BUSY"
