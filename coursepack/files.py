"""Files' contents, and writing them so that a killed run leaves the old version or the new."""

import hashlib
import io
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` once the block has ended well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        error.filename = error.filename or str(path)  # a full disk names no file
        raise
    finally:
        draft.unlink(missing_ok=True)


def write(path: Path, content: bytes) -> None:
    """Put `content` at `path`, leaving an identical file untouched."""
    if not (path.is_file() and path.read_bytes() == content):
        with replacing(path) as draft:
            draft.write_bytes(content)


def zipped(contents: Mapping[str, bytes]) -> bytes:
    """The members are undated, so the same contents give the same zip."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        for name, content in sorted(contents.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            members.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return archive.getvalue()


def digest(content: str | bytes, length: int = 64) -> str:
    """Gradebooks, imports and markers' files store these, so the method must not change."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:length]
