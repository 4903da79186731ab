"""Pseudo-localised language files: the English messages, transliterated, under another
locale code.
"""

import json
import re
from string import ascii_lowercase

from analysis.lessons.loading import list_built_in_lessons
from why_sigmoid.i18n.catalogue import load_english_messages
from why_sigmoid.i18n.translation import ENGLISH_ONLY_KEYS, load_lesson_entries

ALPHABETS = {
    "ru": "абцдефгхийклмнопщрстувшжыз",
    "he": "אבצדהפגחיזכלמנופקרסטועשךםן",
    "zh": "直骨线这门关类边界误差概率数据预测点图模型变损失画角",
}


def pseudo_localise(text, language_code):
    if isinstance(text, list):
        return [pseudo_localise(item, language_code) for item in text]
    translation_table = str.maketrans(ascii_lowercase, ALPHABETS[language_code])
    text = re.sub(r"(?<=\d)\.(?=\d)", ",", text) if language_code == "ru" else text
    return re.sub(
        r"\{\w+|([A-Za-z]+)",
        lambda match: match[1].lower().translate(translation_table) if match[1] else match[0],
        text,
    )


def write_pseudo_language(directory, language_code, overrides=None, **settings):
    """Write a language file for the locale `language_code` into `directory`, and return its path as
    a string. `overrides` replaces entries by key, and a value of `None` omits the entry.
    """
    english_messages = {
        key: text for key, text in load_english_messages().items() if key not in ENGLISH_ONLY_KEYS
    }
    english_messages |= {
        key: text
        for name in list_built_in_lessons()
        for key, text in load_lesson_entries(name).items()
    }
    entries = {
        key: pseudo_localise(text, language_code) for key, text in english_messages.items()
    } | (overrides or {})
    settings = {"code": language_code, "reading_speed": 15} | settings
    entries |= {f"language.{name}": value for name, value in settings.items()}
    lines = (
        f"{_format_toml_key(key)} = {json.dumps(value, ensure_ascii=False)}\n"
        for key, value in entries.items()
        if value is not None
    )
    path = directory / f"{language_code}.toml"
    path.write_text("".join(lines), encoding="utf-8")
    return str(path)


def _format_toml_key(key):
    lesson, separator, sentence_key = key.partition(".sentences.")
    parts = [*lesson.split("."), "sentences", sentence_key] if separator else key.split(".")
    return ".".join(map(json.dumps, parts))
