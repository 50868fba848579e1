"""The caches of build tools, in a folder of the test's own."""


def empty_home(folder, monkeypatch):
    """A user with empty caches."""
    for variable in ("M2_REPO", "GRADLE_USER_HOME"):
        monkeypatch.delenv(variable, raising=False)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(folder))
    monkeypatch.setenv("COURSIER_CACHE", str(folder / "coursier"))
    monkeypatch.setenv("JARLAB_HOME", str(folder / "jarlab"))
    return folder


def place(path, data=b"local"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path
