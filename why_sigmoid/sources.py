"""A snapshot of scene source files, so that all processes of a render run the same code."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType


class SourceSnapshot:
    """A cache of each source file's bytes at its first read, and a `sys.meta_path` finder that
    imports those bytes if the file has since changed.
    """

    def __init__(self) -> None:
        self._contents: dict[Path, bytes] = {}

    def read_source(self, path: Path) -> bytes:
        path = path.resolve()
        if path not in self._contents:
            self._contents[path] = path.read_bytes()
        return self._contents[path]

    @contextmanager
    def intercept_imports(self) -> Iterator[None]:
        """Within the block, import from the snapshot any file that has changed on disk."""
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        try:
            yield
        finally:
            sys.meta_path.remove(self)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec and spec.origin:
            content = self._contents.get(file := Path(spec.origin).resolve())
            if content is not None and content != file.read_bytes():
                spec.loader = _SnapshotLoader(name, spec.origin, content)
        return spec


class _SnapshotLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, content: bytes) -> None:
        super().__init__(name, path)
        self._content = content

    def get_code(self, fullname: str) -> CodeType:
        return compile(self._content, self.path, "exec", dont_inherit=True)
