"""A temporary directory that worker processes can share."""

import shutil
import weakref
from pathlib import Path
from tempfile import mkdtemp


class SharedTemporaryDirectory:
    """A temporary directory with mode 0700. It is deleted when the original instance is
    garbage-collected or its process exits; unpickled copies never delete it.
    """

    def __init__(self) -> None:
        self.path = Path(mkdtemp(prefix="why-sigmoid-"))
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)
