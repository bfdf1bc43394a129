"""Keys under which loosely spelled words meet their dictionary form."""

import re

from wifaq.text.normalize import bare, fold

_SKIN_TONES = re.compile("[\U0001f3fb-\U0001f3ff]")
_ARABIC_LETTERS = re.compile("[ء-غف-ي]+")
_STRETCH = re.compile(r"(.)\1(?:\1+|(?<=[اوي])|$)")


def written_and_key(word: str) -> tuple[str, str]:
    """The word without its marks, and its `spelling_key`."""
    if not _ARABIC_LETTERS.fullmatch(word):  # most words need none of the slow steps
        word = _SKIN_TONES.sub("", bare(word))
        if not _ARABIC_LETTERS.fullmatch(word):
            return word, "ة".join(map(fold, word.split("ة")))
    key = word.replace("أ", "ا").replace("إ", "ا").replace("آ", "ا").replace("ى", "ي")
    if word.endswith("أ"):
        key = key[:-1] + "أ"
    return word, key.replace("يء", "يئ")


def spelling_key(word: str) -> str:
    """`fold`, except that ة and a final أ stay: nobody writes them by mistake, and كرة is not كره."""
    return written_and_key(word)[1]


def loose_spellings(key: str) -> list[str]:
    """The other keys that people write for a word: رائعه for رائعة, اسوا for أسوأ, رايع for رائع, سئ for سيئ."""
    spellings = [key]
    if key.endswith("ة"):
        spellings.append(key[:-1] + "ه")
    elif key.endswith("أ"):
        spellings += [key[:-1] + "ا", key[:-1] + "اء", key[:-1] + "ء"]
    elif key.endswith("يئ"):
        spellings += [key[:-2] + "ئ", key + "ء", key[:-1] + "يئ"]
    elif key.endswith("ئ"):
        spellings.append(key[:-1] + "يئ")
    if "ائ" in key[:-1] and len(key) > 3:
        spellings += [spelling.replace("ائ", "اي") for spelling in spellings]
    return spellings[1:]


def unstretched(key: str) -> list[str]:
    """What a word with repeated letters may stand for (رااائع, مممتاز); nothing if it has none."""
    if not _STRETCH.search(key):
        return []
    single = _STRETCH.sub(lambda run: run[0][0], key)
    doubled_first = key[0] + single if key[0] == key[1] != single[1:2] else single
    double = _STRETCH.sub(lambda run: run[0][:2], key)
    return [spelling for spelling in dict.fromkeys((single, doubled_first, double)) if spelling != key]
