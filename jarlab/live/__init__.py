"""The link between a kernel and the servers that attach to it."""

from jarlab import settings
from jarlab.progress import in_kernel


def share() -> None:
    """Offer this kernel to agents. It does nothing outside a kernel, with `JARLAB_SHARE=0`, or again."""
    if in_kernel() and settings.share():
        from jarlab.live import listener

        listener.start()
