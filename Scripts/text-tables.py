#!/usr/bin/env python3
"""Writes Sources/RosterStore/Base/Text/Tables from Unicode's data. See CONTRIBUTING.md.

It needs Python 3.11, for Unicode 14, and Debian's unicode-cldr-core 41. A change in the table of
folding or of collation needs a new TableLayout.currentKeyVersion.
"""
import re
import sys
import textwrap
import unicodedata
from pathlib import Path

CLDR = Path("/usr/share/unicode/cldr/common")
OUTPUT = Path(__file__).resolve().parent.parent / "Sources/RosterStore/Base/Text/Tables"


def between(*ranges):
    return {chr(value) for first, last in ranges for value in range(first, last + 1)}


def characters():
    """Every assigned character, less the Hangul syllables, which ScalarTable takes apart."""
    for value in range(0x110000):
        is_syllable = 0xAC00 <= value <= 0xD7A3
        if not is_syllable and unicodedata.category(chr(value)) not in ("Cn", "Co", "Cs"):
            yield chr(value)


# Folding

# Marks that writers leave out at will. Vowel signs, tones and kana voicing spell other words.
ACCENTS = between(
    (0x300, 0x36F), (0x1AB0, 0x1AFF), (0x1DC0, 0x1DFF), (0x20D0, 0x20FF), (0xFE20, 0xFE2F),
    # Hebrew
    (0x591, 0x5BD), (0x5BF, 0x5BF), (0x5C1, 0x5C2), (0x5C4, 0x5C5), (0x5C7, 0x5C7),
    # Arabic, with its stretching stroke and the marks of the Quran
    (0x610, 0x61A), (0x640, 0x640), (0x64B, 0x65F), (0x670, 0x670), (0x6D6, 0x6DC),
    (0x6DF, 0x6E8), (0x6EA, 0x6ED), (0x8CA, 0x8FF),
    # Syriac's points, and the nukta of Devanagari and Gurmukhi
    (0x730, 0x74A), (0x93C, 0x93C), (0xA3C, 0xA3C),
    # Variation selectors
    (0x180B, 0x180D), (0xFE00, 0xFE0F), (0xE0100, 0xE01EF),
)

# What a keyboard types, and the characters that it stands for.
TYPED = {
    "ae": "æ", "oe": "œ", "d": "ð", "i": "ı", "e": "əǝ", "x": "×",
    "'": "‘’‚‛‹›′‵´\u1ffdʹʻʼʽʾʿˈꞌꞋ׳՚", '"': "“”„‟«»″‶ʺ〝〞〟״",
    "-": "−⁃˗", "/": "⁄∕", "*": "∗", ":": "∶꞉", "|": "∣", "~": "∼〜",
    ",": "،٬、", ".": "٫۔。", ";": "؛", "?": "؟", "%": "٪",
    # Arabic, Persian and Urdu keyboards have different letters for one sound.
    "ا": "ٱ", "ك": "ک", "ي": "یى", "ه": "ةەہۃھ",
    "וו": "װ", "וי": "ױ", "יי": "ײ",
    # Older keyboards type these with a joiner, which is dropped.
    "ണ്": "ൺ", "ന്": "ൻ", "ര്": "ർ", "ല്": "ൽ", "ള്": "ൾ", "ക്": "ൿ", "ত্": "ৎ",
}
TYPED_FOR = {character: typed for typed, group in TYPED.items() for character in group}

# Korean vowels that take two keys. The consonants that do have both in their names.
TWO_VOWELS = {
    "WA": "O-A", "WAE": "O-AE", "OE": "O-I", "WEO": "U-EO", "WE": "U-E", "WI": "U-I", "YI": "EU-I",
}


def korean_keys(name):
    """The keys that type a Hangul letter, which are the same at either end of a syllable."""
    sound = name.split(" ", 2)[2]
    try:
        parts = "-".join(TWO_VOWELS.get(part, part) for part in sound.split("-")).split("-")
        return "".join(unicodedata.lookup(f"HANGUL LETTER {part}") for part in parts)
    except KeyError:
        return None


def plain(character):
    """What one character folds to, if it has no decomposition."""
    name, category = unicodedata.name(character, ""), unicodedata.category(character)
    is_flag_tag = name.startswith("TAG ") or name == "CANCEL TAG"
    if character in ACCENTS or (category == "Cf" and not is_flag_tag):
        return ""
    if character.casefold() != character:
        return fold(character.casefold())
    if category == "Nd":
        return str(unicodedata.decimal(character))
    if category == "Pd":
        return "-"
    if category[0] == "Z" or character == "\x85":
        return " "
    if "ァ" <= character <= "ヶ" or character in "ヽヾ":
        return chr(ord(character) - 0x60)
    if re.match("HANGUL (CHO|JUNG|JONG)SEONG ", name):
        return korean_keys(name) or character
    barred = re.fullmatch("LATIN SMALL LETTER ([A-Z]) (WITH .*|BAR)", name)
    return barred[1].lower() if barred else character


def fold(text):
    text = "".join(TYPED_FOR.get(character, character) for character in text)
    # The breve makes й a letter of its own, and voicing does that for kana.
    text = re.sub("[Ии]\u0306", "й", unicodedata.normalize("NFKD", text))
    text = "".join(TYPED_FOR.get(character) or plain(character) for character in text)
    return re.sub(".[\u3099\u309a]", lambda kana: unicodedata.normalize("NFC", kana[0]), text)


def folding():
    table = {character: fold(character) for character in characters() if not character.isascii()}
    marks = [mark for mark, folded in table.items() if folded and unicodedata.combining(mark)]
    kana = between((0x3041, 0x30FF), (0xFF66, 0xFF9D))
    pairs = ["и\u0306", "И\u0306"]
    pairs += [letter + voicing for letter in kana for voicing in "\u3099\u309a\uff9e\uff9f"]
    # Marks on one letter may be typed in either order.
    pairs += [one + other for one in marks for other in marks if ord(one) >> 7 == ord(other) >> 7]
    changed = {text: folded for text, folded in table.items() if folded != text}
    for pair in pairs:
        if fold(pair) != fold(pair[0]) + fold(pair[1]):
            changed[pair] = fold(pair)
    return {text: [ord(character) for character in folded] for text, folded in changed.items()}


# Collation

# From here up, primary weights are worked out from code points, as NaturalKey does too.
IMPLICIT = 0xFB00


def read_weights():
    """CLDR's root order: for each text, its (primary, secondary, tertiary) weights."""
    weights = {}
    for line in (CLDR / "uca/allkeys_CLDR.txt").read_text().splitlines():
        if re.match("[0-9A-F]", line):
            text = "".join(chr(int(value, 16)) for value in line.split(";")[0].split())
            found = re.findall(r"\[[.*](\w{4})\.(\w{4})\.(\w{4})\]", line.split("#")[0])
            weights[text] = [tuple(int(part, 16) for part in element) for element in found]
    # Curly quotes are variants of the straight ones, as in later versions of CLDR.
    for straight, variants in {"'": "‘’‚‛׳", '"': "“”„‟״"}.items():
        primary, secondary, _ = weights[straight][0]
        weights.update({variant: [(primary, secondary, 4)] for variant in variants})
    return weights


def primary_codes(weights):
    """Codes in the primaries' order: one byte for ASCII's, and two for the rest."""
    ascii_primaries = {weights[chr(value)][0][0] for value in range(128)}
    primaries = {first for elements in weights.values() for first, second, _ in elements if second}
    codes, lead, trail = {0: 0}, 0, 255
    for primary in sorted(primary for primary in primaries if 0 < primary < IMPLICIT):
        if primary in ascii_primaries:
            lead, trail = lead + 1, 255
            codes[primary] = lead
        else:
            lead, trail = (lead + 1, 0) if trail == 255 else (lead, trail + 1)
            codes[primary] = lead << 8 | trail
    digits = [codes[weights[digit][0][0]] for digit in "0123456789"]
    assert lead < IMPLICIT >> 8 and digits == list(range(digits[0], digits[0] + 10))
    return codes


def collation():
    weights = read_weights()
    codes = primary_codes(weights)
    accents = sorted({second for elements in weights.values() for _, second, _ in elements} - {0})

    def element(primary, secondary, tertiary):
        if secondary == 0:  # The second half of an implicit weight.
            return primary
        accent = min(accents.index(secondary), 255)
        return (tertiary - 2) << 24 | accent << 16 | codes.get(primary, primary)

    return {
        text: [element(*weight) for weight in elements if any(weight)]
        for text, elements in weights.items()
    }


# Alphabets


def alphabets():
    """For each language with an order of its own, its index letters other than A to Z."""
    for path in sorted((CLDR / "collation").glob("*.xml")):
        main = CLDR / "main" / {"nb.xml": "no.xml", "nn.xml": "no.xml"}.get(path.name, path.name)
        text = main.read_text() if main.exists() else ""
        index = re.search(r'<exemplarCharacters type="index"[^>]*>\[(.*?)\]', text)
        letters = [letter.strip("{}") for letter in index[1].split()] if index else []
        own = [
            letter for letter in letters
            if letter.isalpha() and not re.fullmatch("[A-Z]", letter)
            and (len(letter) == 1 or letter[0].isupper())
        ]
        # Chinese is filed by marks in its collation.
        if own and not path.stem.startswith("zh"):
            yield f'"{path.stem}": "{" ".join(own)}",'


# Output


def entries(table):
    """The entries as ScalarTable reads them, with neighbours that count up joined into runs."""
    runs = []
    for text, values in sorted(table.items(), key=lambda entry: (len(entry[0]), entry[0])):
        assert len(text) <= 3
        if runs and len(text) == 1:
            first, more, start = runs[-1]
            expected = start[:-1] + [value + more + 1 for value in start[-1:]]
            if ord(text) == ord(first) + more + 1 and values == expected:
                runs[-1][1] += 1
                continue
        runs.append([text, 0, values])
    for text, more, values in runs:
        scalars = ",".join(f"{ord(character):x}" for character in text)
        run = f"+{more:x}" if more else ""
        yield f"{scalars}{run}:" + ",".join(f"{value:x}" for value in values)


def write(name, owner, declaration, lines, end):
    body = "".join(f"    {line}\n" for line in lines)
    (OUTPUT / f"{owner}+{name}.swift").write_text(
        "// Generated by Scripts/text-tables.py from Unicode 14 and CLDR 41. Do not edit.\n"
        "// The data is © Unicode, Inc. See Documentation/Unicode-license.txt.\n"
        "// swift-format-ignore-file\n\n"
        f"extension {owner} {{\n  static let {declaration}\n{body}{end}\n}}\n")


def write_table(name, table):
    lines = textwrap.wrap(" ".join(entries(table)), 96, break_long_words=False)
    write(name, "ScalarTable", f'{name.lower()}Entries: StaticString = """', lines, '    """')


if unicodedata.unidata_version != "14.0.0":
    sys.exit(f"This Python has Unicode {unicodedata.unidata_version}. Use Python 3.11.")
write_table("Folding", folding())
write_table("Collation", collation())
write("Letters", "Alphabet", "lettersByLanguage: [String: String] = [", alphabets(), "  ]")
