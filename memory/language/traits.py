"""Says what kind of statement a memory is, in English and Chinese: an instruction, a change and so on.

Traits are stored beside the search terms, so a change here needs a new version in `tokenisers.py`.
"""

from enum import IntFlag

import regex

from memory.language.lexicon import any_of
from memory.language.matters import stated_name
from memory.language.sentences import sentences


class Trait(IntFlag):
    INSTRUCTION = 1  # how to act from now on
    PREFERENCE = 2
    IDENTITY = 4  # who the speaker is
    FIRST_PERSON = 8
    CHANGE = 16  # something is no longer as it was
    ONLY_ASKS = 32
    NUMBER = 64
    NAME = 128  # the speaker gives their own
    HANDS_OVER = 256  # what follows is pasted or made up, and is not about the speaker


STANDING = Trait.INSTRUCTION | Trait.PREFERENCE
LASTING = STANDING | Trait.IDENTITY
CLAUSE = r"(?<=(?:^|[.!?:;,—] ?|\b(?:and|so|but|also) )(?:please |just |pls )?)"
COMMAND = (
    r"(?:always|never|only) (?!been|mind|had|heard|\w+ed\b|an? |the |one|if|when|\d)\w"
    r"|(?:don['’]?t|do not) (?!worry|know|think|get|have|feel|really|remember|forget|give up|mind|you)\w"
    r"|stop \w+ing|no more|remember(?::|,| to| that)|call me|keep (?:your|all|answers|replies)|stick to"
)
I_AM = r"\bi(?:['’]?m| am)"
ADVERB = "(?:really |just |absolutely |much |generally |usually |strongly |do )?"
NOTE_ON_USER = r"(?<=^|^the |\. (?:the )?)user"  # as an agent writes it down
FAMILY = r"wife|husband|partner|sons?|daughters?|kids?|children"
PETS = r"dog|cat|puppy|kitten|\w+ (?:called|named)"
PASTES = (
    r"translat|draft|rewrit|proofread|summari[sz]e|forward|e-?mail|letter|wrote|says|said\b|start it with"
    r"|transcript|article|got this|received|reply to|respond to"
)
NOT_OWN = r"(?<!(?:when|always|from now|remember)[^.\n]{0,80})"  # "When you draft emails: be brief"

PATTERNS = {
    Trait.INSTRUCTION: rf"""
        (?={COMMAND}){CLAUSE}
        anything you (?!want|like|need)|(?:don['’]?t|do not) (?:want|need) you
        \b(?:from (?:now|here) on|going forward|in future|for future|by default|as a rule|at all times)\b
        \b(?:standing|house|ground|new|one) rule|\b(?:keep|bear) (?:that |this |it )?in mind
        \b(?:whenever|when|if|(?:every|each|any) ?time) (?:i ask|you (?!were|are|have|get|can|could|want))
        \b(?:you|we) (?:should|must|to) (?:always|never)|\bmake sure (?:to|you) (?:always|never)
        (?=use |no ){CLAUSE}(?:use [^.?!]{{1,40}} (?:for|in) (?:all|every)|no \w+ [^.?!]{{0,30}}unless)\b
        (?:的时候|时)，?(?:记得|都要|请)
        以后|今后|往后|从(?:现在|今天?)(?:起|开始)|一律|一概|务必|记住|默认|[别不]要?再给|不要再|别再
        (?:每次|每当|凡是|只要)[^。！？]{{0,30}}(?:都|就|请|要)|(?:永远|千万|一定)(?:不要|别)|请(?:始终|总是|不要|叫我)
        (?<=^|[，。；！你都也])(?:别(?![的人处墅])|不要(?!紧)|不许|不准)|给我[^。！？]{{0,15}}(?:都|时候?)|记牢|规矩
    """,
    Trait.PREFERENCE: rf"""
        \b(?:i|we)(?:['’]d| would)?(?: always)? {ADVERB}(?:prefer|rather|favou?r)\b
        \bi {ADVERB}(?:like|love|enjoy|hate|dislike|avoid|always|never|only|usually) (?!that\b|to know)
        \bi {ADVERB}(?:don['’]?t|do not|can['’]?t|cannot) (?:like|eat|drink|stand|bear|do|use|drive|fly)\b
        \bmy (?:favou?rite|prefer\w+)|{I_AM} (?:not )?a (?:big |huge )?fan
        (?=can){CLAUSE}can['’]?t stand\b|\b(?:i|we) use [\w.-]+,? (?:not|instead of|rather than)\b
        \b(?:i|we)(?:['’]ve| have)? switched (?:from [\w.-]+ )?to\b
        我们?(?:统一|都)用
        {NOTE_ON_USER} {ADVERB}(?:prefers|likes|loves|enjoys|hates|dislikes|avoids)
        {NOTE_ON_USER}['’]s (?:favou?rite|prefer)
        (?:我|^用户)\p{{Han}}{{0,4}}?(?:喜欢|偏好|偏爱|习惯|讨厌|倾向|宁愿|宁可|受不了|不爱|爱吃|不吃|不喝|只用|从不)
    """,
    Trait.IDENTITY: rf"""
        \bmy name(?: is|['’]s)|\bcall me\b|{I_AM} (?-i:\p{{Lu}}\p{{Ll}}+)\b|{I_AM} \d\d\b(?! ?%|\.\d)
        {I_AM} (?:an? (?!bit|little|lot|tad)|from |based )
        {I_AM} (?:married|single|retired|pregnant|vegan|vegetarian|diabetic)
        \b(?:i|we) (?:now |still )?(?:live|work (?:as|at|for|in))\b
        \b(?:i|we) (?:now |still )?(?:study|teach|run an?|own an?|was born|grew up|speak)\b
        {I_AM} (?:\w+ )?(?:allergic|intolerant)|\bi have (?:an? |\w+ )?(?:\w+ allergy|{FAMILY})\b
        \bmy (?:job|birthday|pronouns) (?:is|are)\b|\bmy (?:{FAMILY}),? (?-i:\p{{Lu}}\p{{Ll}})
        \b(?:i|we) have an? (?:{PETS})\b|\bi take \w+ (?:every|each|daily|twice|for my)\b
        (?<=\A(?:(?:hi|hey|hello)\W+)?)(?-i:\p{{Lu}}\p{{Ll}}+) here[.,!]
        我(?:女儿|儿子|孩子)[^，。！？]{{0,6}}(?:岁|叫)|我们?家?养了|我(?:老婆|老公|妻子|丈夫|爱人)[叫是]
        \bi have (?:\w+ ){{0,2}}(?:asthma|diabetes|epilepsy|adhd)\b
        \b(?:i|we)(?:['’]ve| have)?(?: just| recently)? (?:moved(?: back)? to|joined) (?-i:\p{{Lu}})
        {I_AM} (?:now |no longer |not )(?:an? |living|working|vegan|vegetarian)
        \bi (?:now )?eat (?:fish|meat)
        {NOTE_ON_USER}(?:['’]s name| lives| works)
        {NOTE_ON_USER} is (?:an? |allergic|vegan|vegetarian|\d\d\b|from |based )
        我们?(?:已经|刚|上个?[周月])?(?:搬[到去]|入职|跳槽)
        我(?:现在|开始|不再)?吃[素鱼肉]|我有(?:哮喘|糖尿病|高血压)
        ^用户(?:叫|的名字|是|住在|今年|在[^，。！？]{{1,15}}(?:工作|上班)|[^，。！？]{{0,10}}过敏)
        我叫(?![了个车])|叫我|我的名字|我是(?!不是|想|说|在|否|要|真|觉得|有点|怕)
        我们?(?:现在|目前|家)?住在?|我今年|我来自
        我(?:现在|目前)?在[^，。！？]{{1,15}}(?:工作|上班|读|当)|我[^，。！？]{{0,10}}过敏
    """,
    Trait.FIRST_PERSON: r"""
        \b(?:i|my|me|mine|we|our|im|ive)\b
        我|咱
    """,
    Trait.HANDS_OVER: rf"""
        \b(?:pretend|role-?play|imagine (?:that )?i|suppose (?:that )?i|let['’]s say i|in (?:this|the) game)\b
        (?:{PASTES}){NOT_OWN}[^:\n]{{0,80}}:(?=\s|$)
        假装|假设我|假如我|扮演|(?:翻译|改写|润色|校对|总结|转发|邮件|来信|原文|文案|他说|她说)[^：:\n]{{0,20}}[：:]
    """,
    Trait.CHANGE: r"""
        \b(?:now|no longer|any ?more|these days|instead|rather than|actually|correction|after all|as of|new)\b
        \b(?:moved|switched|changed?|updated?|replaced|renamed|migrated|upgraded|raised|lowered|swapped)\b
        \b(?:cancell?ed|rescheduled|postponed|pushed|extended|increased|reduced|dropped|scrapped|revised)\b
        \b(?:quit|stopped|sold|left|gave up|called off|fell through|took over|turns out|scratch that)\b
        现在|如今|目前|不再|改[成为到用在了]|换[成到了]|搬[到去家了]|迁[到移]|取消|推迟|延期|提前|更正|调[整到]
        [升涨降]到|辞职|离职|退了|卖了|戒了|不去了|黄了|作废|接手
    """,
}
COMPILED = {trait: any_of(lines) for trait, lines in PATTERNS.items()} | {Trait.NUMBER: regex.compile(r"\d")}
QUESTION = regex.compile(
    r"(?i)[?？]\W*$|[吗呢]\W*$|^(?:wh(?:at|en|ere|ich|o|y)(?:['’]?s| \w+)? |how (?:\w+ ){0,2})"
    r"(?:is|are|was|were|do|does|did|am|can|should)\b[^.!]*$"
)
ASKS_FOR_GOOD = any_of(r"""
    (?:can|could|would|will) you (?:please )?(?:always|never|[^?]{1,80}\b(?:from now on|going forward))\b
    以后(?:都|能|可以|请|别)[^？]{1,30}(?:吗|好不好)
""")
SECOND_CLAUSE = regex.compile(
    r"(?<=\S.{11})(?:[,;，；—]| - |\b(?:since|because|but|so)\b)|(?<=\p{Han}{5})[，；]"
)
LEAST_STATEMENT = 12  # bytes; "Hi!" and "Thanks." state nothing


def traits_of(text: str) -> Trait:
    """Returns the traits of a text that has no speaker's label before it."""
    found = Trait(0)
    if only_asks(text):
        found = Trait.INSTRUCTION if ASKS_FOR_GOOD.search(text) else Trait.ONLY_ASKS
    for trait, pattern in COMPILED.items():
        if pattern.search(text):
            found |= trait
    if Trait.IDENTITY in found and stated_name(own_words(text)):
        found |= Trait.NAME
    return found & ~(LASTING | Trait.NAME | Trait.CHANGE) if Trait.ONLY_ASKS in found else found


def own_words(text: str) -> str:
    """Returns a text up to where it hands over to pasted or made-up words."""
    found = COMPILED[Trait.HANDS_OVER].search(text)
    return text[: found.start()] if found else text


def only_asks(text: str) -> bool:
    """Returns whether a text is plain questions. One with a second clause often states something too."""
    said = [sentence for sentence in sentences(text) if len(sentence.encode()) >= LEAST_STATEMENT]
    return bool(said) and all(QUESTION.search(one) and not SECOND_CLAUSE.search(one) for one in said)
