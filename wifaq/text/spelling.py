"""Keys under which loosely spelled words meet their dictionary form."""

import re

from wifaq.text.normalize import bare, fold

_SKIN_TONES = re.compile("[\U0001f3fb-\U0001f3ff]")
_PLAIN_LETTERS = re.compile("[ءؤئ-غف-وي]+")
_STRETCH = re.compile(r"(.)\1{2,}|([اوي])\2|(.)\3$")


def spelling_key(word: str) -> str:
    """`fold`, except that a final ة or أ stays: nobody writes them by mistake, and كرة is not كره."""
    if not _PLAIN_LETTERS.fullmatch(word):
        written = _SKIN_TONES.sub("", bare(word))
        word = fold(written[:-1]) + written[-1] if written.endswith(("ة", "أ")) else fold(written)
    return word.replace("يء", "يئ")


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
