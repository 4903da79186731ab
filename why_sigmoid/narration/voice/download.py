"""Downloads the voice model into the Hugging Face cache, and verifies its checksums before each
use.
"""

import hashlib
import logging
import os
import sys
from pathlib import Path

from analysis.errors import InputError

REPOSITORY = "rhasspy/piper-voices"
REVISIONS = "c10ece1aade47bb51c153c893d14e5bf8e5b7117", "main"
"""The commit that `SHA256` refers to, then the `main` branch, which is the only revision on some
mirrors.
"""
VOICE_NAME = "en_US-ljspeech-medium"
MODEL_FILE = f"en/en_US/ljspeech/medium/{VOICE_NAME}.onnx"
CONFIG_FILE = f"{MODEL_FILE}.json"
SHA256 = {
    CONFIG_FILE: "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",
    MODEL_FILE: "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
}


def fetch_voice_files() -> dict[str, Path]:
    """Return the local paths of `MODEL_FILE` and `CONFIG_FILE`. A file is downloaded only if it is
    missing or fails its checksum.
    """
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub.constants import HF_HUB_CACHE

    snapshots_directory = Path(
        HF_HUB_CACHE, f"models--{REPOSITORY.replace('/', '--')}", "snapshots"
    )
    cached_paths = {
        name: path
        for name in SHA256
        for path in snapshots_directory.glob(f"*/{name}")
        if _has_valid_checksum(name, path)
    }
    if len(cached_paths) < len(SHA256):
        print(
            f"Downloading the voice {VOICE_NAME} (64 MB, once) from Hugging Face to {HF_HUB_CACHE}",
            file=sys.stderr,
        )
    return {name: cached_paths.get(name) or _download_file(name) for name in SHA256}


def _has_valid_checksum(name: str, path: Path) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == SHA256[name]


def _download_file(name: str) -> Path:
    from huggingface_hub import hf_hub_download

    # The hub's HTTP library logs each request, which Manim's handler prints on standard output.
    logging.disable(logging.INFO)
    try:
        for revision in REVISIONS:
            try:
                path = hf_hub_download(REPOSITORY, name, revision=revision, force_download=True)
            # The exception type depends on the HTTP library of the installed huggingface_hub.
            except Exception as error:
                failure_reason = str(error.__cause__ or error).strip().partition("\n")[0] or repr(
                    error
                )
                continue
            if _has_valid_checksum(name, Path(path)):
                return Path(path)
            failure_reason = f"{Path(name).name} arrived with the wrong checksum"
    finally:
        logging.disable(logging.NOTSET)
    raise _build_download_error(failure_reason)


def _build_download_error(failure_reason: str) -> InputError:
    return InputError(
        f"Could not download the voice {VOICE_NAME} from Hugging Face: {failure_reason}\n"
        "Check the network and the free disk space, then run `./run render --voice` in a clone, "
        "or else `why-sigmoid render --voice`. Leave out --voice for a film without it."
    )
