"""A `Voice` that reads one user recording per sentence from a directory."""

import hashlib
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from analysis.errors import InputError
from why_sigmoid.narration.voice.code_digest import compute_code_digest
from why_sigmoid.narration.voice.speech import Speech, UnusableAudioError
from why_sigmoid.narration.voice.store import SpeechStore
from why_sigmoid.storage.cache import compute_digest
from why_sigmoid.temporary import SharedTemporaryDirectory

HASH_DIGITS = 6


def build_recording_name(key: str, sentence: str) -> str:
    """Return the file stem of a recording: the beat's `key` and a hash of `sentence`, with
    whitespace normalised.
    """
    # Users' files have these names, so the hash must not depend on the cache's digest function.
    text_hash = hashlib.sha256(" ".join(sentence.split()).encode()).hexdigest()
    return f"{key.lower().replace('.', '-')}-{text_hash[:HASH_DIGITS]}"


class _RecordingSnapshot:
    """Temporary copies of the recordings, which later edits to the originals do not affect."""

    def __init__(self, fingerprint: str, paths: list[Path]) -> None:
        self.fingerprint, self._directory = fingerprint, SharedTemporaryDirectory()
        self.paths = [*map(self._copy_file, paths)]

    def _copy_file(self, path: Path) -> Path:
        try:
            return shutil.copyfile(path, self._directory.path / path.name)
        except (PermissionError, FileNotFoundError):
            # The error is reported if a sentence needs this file.
            return path


class RecordedVoice:
    def __init__(self, directory: Path, pace: float = 1.0) -> None:
        self._directory, self._pace = directory.expanduser().absolute(), pace
        self.store = SpeechStore()
        self._snapshot: _RecordingSnapshot | None = None

    def compute_fingerprint(self) -> str:
        if self._snapshot:
            return self._snapshot.fingerprint
        file_stats = ((path, path.stat()) for path in self._list_recordings())
        file_states = [
            (str(path), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
            for path, stat in file_stats
        ]
        return compute_digest(compute_code_digest(), file_states, self._pace)

    def prepare(self, sentences: Mapping[str, str]) -> None:
        self._snapshot = self._snapshot or _RecordingSnapshot(
            self.compute_fingerprint(), self._list_recordings()
        )
        self._load_speeches(sentences)

    def get_speech(self, key: str, sentence: str) -> Speech:
        return self._load_speeches({key: sentence})[0]

    def _load_speeches(self, sentences: Mapping[str, str]) -> list[Speech]:
        paths = self._snapshot.paths if self._snapshot else self._list_recordings()
        speeches, error_messages = [], []
        for key, sentence in sentences.items():
            name = build_recording_name(key, sentence)
            try:
                speeches.append(_find_speech(name, paths, self.store, self._pace))
            except UnusableAudioError as error:
                error_messages.append(f"  {name} {error}\n    “{sentence}”")
        if error_messages:
            message_subject = (
                "1 sentence has"
                if len(error_messages) == 1
                else f"{len(error_messages)} sentences have"
            )
            heading = f"{self._directory}: {message_subject} no usable recording."
            advice = (
                "Save one recording of each under the name shown, as WAV, MP3, M4A, FLAC or Ogg."
            )
            raise InputError("\n".join([heading, *error_messages, advice]))
        return speeches

    def _list_recordings(self) -> list[Path]:
        try:
            return sorted(
                path
                for path in self._directory.iterdir()
                if re.fullmatch(rf"[^.].*-[0-9a-f]{{{HASH_DIGITS}}}", path.stem.lower())
                and path.is_file()
            )
        except OSError as error:
            raise InputError(
                f"{self._directory}: {error.strerror}. Name the folder that holds the recordings."
            ) from error


def _find_speech(name: str, paths: list[Path], store: SpeechStore, pace: float) -> Speech:
    same_key_paths = [
        path for path in paths if path.stem.lower()[:-HASH_DIGITS] == name[:-HASH_DIGITS]
    ]
    matching_paths = [path for path in same_key_paths if path.stem.lower() == name]
    if not same_key_paths:
        raise UnusableAudioError("is missing")
    if not matching_paths:
        stale_names = ", ".join(path.name for path in same_key_paths)
        raise UnusableAudioError(
            f"is missing: the sentence has changed since {stale_names} was recorded"
        )
    # Audio editors save project and peak files with the same stem, so non-audio files are skipped.
    speech_by_name, error_messages = {}, []
    for path in matching_paths:
        try:
            speech_by_name[path.name] = _load_recording(path, store, pace)
        except UnusableAudioError as error:
            error_messages.append(f"{path.name} {error}")
    if not speech_by_name:
        raise UnusableAudioError(f"is unusable: {'; '.join(error_messages)}")
    if len(speech_by_name) > 1:
        raise UnusableAudioError(
            f"is recorded more than once: keep one of {', '.join(speech_by_name)}"
        )
    return speech_by_name.popitem()[1]


def _load_recording(path: Path, store: SpeechStore, pace: float) -> Speech:
    try:
        audio_bytes = path.read_bytes()
    except OSError as error:
        raise UnusableAudioError(f"cannot be opened ({error.strerror})") from error
    cache_key = compute_digest(compute_code_digest(), audio_bytes, pace)
    if speech := store.find_speech(cache_key):
        return speech
    from why_sigmoid.narration.voice.audio import change_tempo, decode_audio
    from why_sigmoid.narration.voice.mastering import master_speech

    samples = change_tempo(decode_audio(audio_bytes), pace)
    return store.save_speech(cache_key, master_speech(samples))
