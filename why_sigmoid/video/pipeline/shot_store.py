"""The encoded shots and dissolves of one render, backed by the cache."""

from collections.abc import Iterable, Mapping

from why_sigmoid.storage.cache import Cache, compute_digest
from why_sigmoid.video.codec.h264 import Packets
from why_sigmoid.video.shots import Shot


class ShotStore:
    """Holds packets in memory by key, and reads and writes them through `cache`.

    `chapter_keys` maps each chapter's name to its `CacheKeys.compute_chapter_key`. A shot with an
    `all_frames_hash` is cached under its key plus that hash, with an empty marker entry under the
    key alone. Any other beat's key is also stored under a key of its `motion`.
    """

    def __init__(self, cache: Cache, chapter_keys: Mapping[str, str]) -> None:
        self._cache, self._chapter_keys = cache, chapter_keys
        self._packets_by_key: dict[str, Packets] = {}

    def compute_shot_key(self, shot: Shot) -> str:
        return compute_digest(*self._identify_shot(shot), shot.sampled_frames_hash)

    def compute_sequence_key(self, shots: Iterable[Shot]) -> str:
        return compute_digest(*map(self.compute_shot_key, shots))

    def compute_dissolve_key(self, previous_shot: Shot, next_shot: Shot) -> str:
        """Return the cache key of the dissolve from `previous_shot` to `next_shot`.

        The key does not depend on their captions.
        """
        identities = [
            (*self._identify_shot(shot), shot.all_frames_hash)
            for shot in (previous_shot, next_shot)
        ]
        fingerprints = previous_shot.end_fingerprint, next_shot.start_fingerprint
        return compute_digest(identities, *fingerprints)

    def has_shot(self, shot: Shot) -> bool:
        """Return whether the packets of `shot` are in memory."""
        return self.compute_shot_key(shot) in self._packets_by_key

    def has_cache_marker(self, shot: Shot) -> bool:
        """Return whether the key of `shot`, without `all_frames_hash`, is in the cache."""
        return self._cache.fetch(self.compute_shot_key(shot)) is not None

    def load_shot(self, shot: Shot) -> None:
        self.load_packets(self.compute_shot_key(shot), shot.all_frames_hash)

    def save_shot(self, shot: Shot, packets: Packets) -> None:
        self.save_packets(self.compute_shot_key(shot), packets, shot.all_frames_hash)
        if shot.motion and not shot.all_frames_hash:
            self._cache.store(
                self._compute_motion_key(shot), [self.compute_shot_key(shot).encode()]
            )

    def fetch_motion(self, shot: Shot) -> Packets:
        """Return the packets of a cached shot that differs from `shot` only in its sentence.

        They end with the first frame of the final hold. The list is empty if there is no such shot.
        """
        if not (shot.motion and (reference := self._cache.fetch(self._compute_motion_key(shot)))):
            return []
        return (self._cache.fetch(reference[0].decode()) or [])[: shot.motion.frame_count + 1]

    def get_packets(self, key: str) -> Packets:
        return self._packets_by_key[key]

    def load_packets(self, key: str, all_frames_hash: str = "") -> bool:
        """Read the packets of `key` from the cache, and return whether they are now in memory."""
        if packets := self._cache.fetch(key + all_frames_hash):
            self._packets_by_key[key] = packets
        return key in self._packets_by_key

    def save_packets(self, key: str, packets: Packets, all_frames_hash: str = "") -> None:
        self._packets_by_key[key] = packets
        self._cache.store(key + all_frames_hash, packets)
        if all_frames_hash:
            self._cache.store(key, [])

    def _compute_motion_key(self, shot: Shot) -> str:
        return compute_digest(*self._identify_shot(shot), shot.motion, shot.is_high_motion)

    def _identify_shot(self, shot: Shot) -> tuple[str, str, int]:
        return self._chapter_keys[shot.chapter_name], shot.chapter_name, shot.index
