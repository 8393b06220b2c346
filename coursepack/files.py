"""Writing files so that a killed run leaves the old version or the new one, never half."""

from pathlib import Path


def write(path: Path, content: bytes) -> None:
    """Put `content` at `path`, leaving an identical file untouched."""
    if path.is_file() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.write_bytes(content)
    draft.replace(path)
