"""The image of the JDK that the settings choose, opened once."""

from __future__ import annotations

import functools
from pathlib import Path

from jarlab import settings
from jarlab.formats.containers.jimage import JImage


def jdk_image() -> JImage:
    return _image_for(*(settings.text(variable) for variable in ("JARLAB_JAVA", "JAVA_HOME", "PATH")))


@functools.lru_cache(maxsize=4)
def _image_for(*environment: str | None) -> JImage:
    from jarlab.jvm.runtime import platform_image

    return JImage(Path(platform_image()))
