import wave

import numpy as np
import pytest
from scipy.signal import lfilter

from why_sigmoid.narration.voice.speech import SAMPLE_RATE

# The K-weighting of ITU-R BS.1770 at 48 kHz, as a check on FFmpeg's meter.
SHELF_FILTER = ([1.53512486, -2.69169619, 1.19839281], [1, -1.69065929, 0.73248077])
HIGH_PASS_FILTER = ([1, -2, 1], [1, -1.99004745, 0.99007225])


@pytest.fixture(autouse=True)
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("WHY_SIGMOID_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def assert_mastered():
    def check_speech(speech):
        with wave.open(str(speech.path)) as file:
            assert file.getparams()[:3] == (1, 2, SAMPLE_RATE)
            samples = np.frombuffer(file.readframes(file.getnframes()), "<i2") / 32768
        assert speech.seconds == len(samples) / SAMPLE_RATE
        audible_times = np.flatnonzero(abs(samples) > 0.01) / SAMPLE_RATE
        assert audible_times[0] < 0.03
        assert speech.seconds - audible_times[-1] < 0.15
        assert abs(samples).max() < 0.8
        assert measure_loudness(samples) == pytest.approx(-19, abs=0.5)

    return check_speech


def measure_loudness(samples):
    sample_powers = lfilter(*HIGH_PASS_FILTER, lfilter(*SHELF_FILTER, samples)) ** 2
    block_size, hop_size = SAMPLE_RATE * 4 // 10, SAMPLE_RATE // 10
    block_start_indexes = range(0, max(len(sample_powers) - block_size, 1), hop_size)
    block_powers = np.array(
        [
            sample_powers[start_index : start_index + block_size].mean()
            for start_index in block_start_indexes
        ]
    )
    return -0.691 + 10 * np.log10(block_powers[block_powers > block_powers.mean() / 10].mean())
