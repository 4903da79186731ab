"""The check for the optional dependencies of speech synthesis."""

from importlib.util import find_spec

from analysis.errors import InputError

PACKAGE_BY_MODULE = {
    "huggingface_hub": "huggingface-hub",
    "num2words": "num2words",
    "onnxruntime": "onnxruntime",
    "piper": "piper-tts",
}


def require_voice_extra() -> None:
    if missing_packages := [
        name for module_name, name in PACKAGE_BY_MODULE.items() if not find_spec(module_name)
    ]:
        raise InputError(
            f"The voice needs packages that are not installed: {', '.join(missing_packages)}.\n"
            "In a clone, run `./run render --voice`, which installs them and downloads the voice.\n"
            'Otherwise run `pip install ".[voice]"` in the project\'s folder.'
        )
