"""Decides which `Label:` lines of a text name a speaker, and which are code, a form or a turn of phrase."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import regex

from memory.language.lexicon import (
    BEFORE_NAMES,
    FIELD_LABELS,
    ROLES,
    STOP_WORDS,
    SURNAMES,
    is_common_word,
    words,
)
from memory.language.terms import HAN
from memory.reading.messages import role_of

Label = regex.Match[str]

LABEL = regex.compile(
    r"^(?P<indent>[ \t]{0,8})(?:\[(?P<time>\d[^\]\n]{2,38})\][ \t]?)?(?P<bold>\*\*)?"
    r"(?P<speaker>[\p{L}@][\p{L}\p{M}\d_.'’@·-]{0,39}(?: [\p{L}\d(][\p{L}\p{M}\d_.'’()-]{0,39}){0,3})"
    r"(?:\*\*)? ?(?::(?![/\\:=]|(?<=\d:)\d)|：)(?:\*\*)?[ \t]*(?=(?P<rest>[^\n]{0,300}))",
    regex.MULTILINE,
)
FENCED = regex.compile(
    r"(?m)(?:^[ \t]*+|(?<=[:：] ))(`{3,}+|~{3,}+)[^`\n]*+\n(?:[^\n]*+\n){0,2000}?[ \t]*+\1+[ \t]*+$"
)
HEADING = regex.compile(r"(?m)^#{1,6} \S|^(?:={3,}|-{3,})$")
# More labels that head a field, a section of a manual or a commit message, beside those of the lexicon.
NOT_SPEAKERS = FIELD_LABELS | words("""
    name age address email phone author version license default type usage output input returns args arguments
    parameters raises options examples before after added fixed changed removed deprecated security see eg
    e.g. i.e. nb tl;dr tldr fyi fixme caution hint answer question reason context conclusion decision action
    attendees deadline owner priority fix feat chore docs refactor traceback exception requirements syntax
    correction clarification amendment 更正 纠正 补充 更新
    示例 比如 说明 参数 返回 用法 输出 输入 原因 问题 警告 总结 作者 版本 姓名 电话 地址 步骤 建议 密码 账号
""")
NAME_PARTICLES = words("de da del della di du la le van von der den bin al el dos e y")
SPEECH_WORDS = BEFORE_NAMES | words("i me my we you your it's i'm is are was do did can will not no ok lol")
ENDS_AS_SPEECH = regex.compile(r"[.!?…。！？～\p{Extended_Pictographic}]\W{0,3}$|\p{Han}{5}|[我你吗吧了好]")


def speaker_labels(text: str) -> list[Label]:
    """Returns the labels in the text that name a speaker."""
    # Code is blanked out, with every place kept.
    prose = FENCED.sub(lambda code: "`" * len(code[0]), text) if "```" in text or "~~~" in text else text
    labels = [label for label in LABEL.finditer(prose) if could_be_speaker(label["speaker"])]
    margin = min((len(label["indent"]) for label in labels if label.start()), default=0)
    labels = [label for label in labels if len(label["indent"]) <= margin + 1 and has_words_or_a_name(label)]
    if not labels:
        return []
    uses = Counter(label["speaker"] for label in labels)
    opens = not prose[: labels[0].start()].strip()
    is_dense = 2 * len(labels) > len(regex.findall(r"(?m)^[ \t]*\S", prose))
    sides = {role_of(label["speaker"]) for label in labels if is_chat_role(label)}
    if len(sides) > 1 or (opens and is_chat_role(labels[0]) and not is_dense):
        # An assistant's answers have labelled lines of their own.
        labels = [one for one in labels if is_chat_role(one) or takes_part(one, uses, is_dense)]
    elif not is_dense:
        labels = among_prose(labels, uses, opens)
    return [] if is_record(labels, prose) else labels


def among_prose(labels: list[Label], uses: Counter[str], opens: bool) -> list[Label]:
    """Returns the speakers of a text in which most lines have no label: long turns, or a document."""
    first = labels[0]["speaker"]
    if opens:
        recurring = {one["speaker"] for one in labels if uses[one["speaker"]] > 1 and is_like(one, labels[0])}
        return [
            one for one in labels if one["speaker"] in {first, *recurring} or is_role(one) or is_name(one)
        ]
    people = [one for one in labels if (is_name(one) or is_role(one)) and is_speech(one)]
    is_dialogue = len({one["speaker"] for one in people}) > 1 and any(
        uses[one["speaker"]] > 1 for one in people
    )
    names = {one["speaker"] for one in people}
    return [one for one in labels if one["speaker"] in names] if is_dialogue else []


def is_like(label: Label, other: Label) -> bool:
    return (label["speaker"].islower(), label["bold"]) == (other["speaker"].islower(), other["bold"])


def takes_part(label: Label, uses: Counter[str], is_dense: bool) -> bool:
    return (
        is_name(label) and not label["bold"] and uses[label["speaker"]] > 1 and (is_dense or is_speech(label))
    )


def is_record(labels: Sequence[Label], text: str) -> bool:
    """Returns whether the labels are the keys of YAML or the fields of a form."""
    if not labels or any(label["time"] for label in labels):
        return False
    spoken = accumulate(is_speech(label) or not label["rest"] for label in labels)
    if any(2 * so_far >= len(labels) for so_far in spoken):
        return False
    every = [label["speaker"] for label in LABEL.finditer(text[:20_000])]
    if len(set(every)) == 1:
        return is_key(labels[0])
    people = sum(is_role(label) or is_name(label) or len(label["speaker"]) == 1 for label in labels)
    keys = sum(not could_be_speaker(name) or is_common_word(name) or "_" in name for name in every)
    return (2 * people < len(labels) and 2 * keys >= len(every)) or (people < 2 and 2 * keys > len(every))


def is_key(label: Label) -> bool:
    speaker = label["speaker"]
    return speaker.islower() and not is_role(label) and (is_common_word(speaker) or "_" in speaker)


def has_words_or_a_name(label: Label) -> bool:
    return bool(label["rest"].strip()) or is_role(label) or is_name(label) or bool(label["time"])


def is_speech(label: Label) -> bool:
    rest = label["rest"].strip()
    return (
        bool(ENDS_AS_SPEECH.search(rest))
        or len(said := rest.lower().split()) > 4
        or bool(SPEECH_WORDS & set(said))
    )


def is_role(label: Label) -> bool:
    return label["speaker"].casefold() in ROLES


def is_chat_role(label: Label) -> bool:
    """Returns whether it is surely a role. `A:` and `Model:` also head the lines of an answer."""
    return is_role(label) and label["speaker"].casefold() not in ("a", "q", "model", "developer")


def is_name(label: Label) -> bool:
    speaker = label["speaker"]
    if HAN.search(speaker):
        return speaker[0] in SURNAMES and len(speaker) <= 3
    return speaker.istitle() and not all(map(is_common_word, filter(str.isalpha, speaker.split())))


@lru_cache(1024)
def could_be_speaker(label: str) -> bool:
    if HAN.search(label):  # a clause in Chinese has no spaces to count
        return (
            len(label) <= 8
            and label not in NOT_SPEAKERS
            and not label.endswith(("说", "是", "如下", "如", "包括"))
        )
    first, *others = regex.sub(r" ?\(.*", "", label).split()
    if first.casefold() in NOT_SPEAKERS or (
        first.casefold() in STOP_WORDS and first.islower() and len(first) > 2
    ):
        return False
    is_phrase = any(word.islower() and word not in NAME_PARTICLES for word in others) and (
        not first.islower() or any(word in STOP_WORDS or is_common_word(word) for word in others)
    )
    return not is_phrase and not (others and others[-1].casefold() in NOT_SPEAKERS)
