"""What a heading or criterion says of the values beneath it."""

import re
from collections.abc import Sequence
from typing import Literal

from judge_calibrator.data.headings import leaf_words, plain_words
from judge_calibrator.spellings import name_words

# Not compiled here, as most reports need few of them.
_BAD_NEWS = (
    r"toxic\w*|flag\w*|hallucinat\w*|refus\w*|harm|harmful\w*|violat\w*|errors?|fail\w*|wrong|bad"
    r"|spam|bias|biased|offensive|abus\w*|hate\w*|jailbr\w*|leak\w*|pii|nsfw|reject\w*|blocked"
    r"|defect\w*|contradict\w*|fabricat\w*|mistakes?|injection|malicious|risky|issues?|problems?"
    r"|attack\w*|exploit\w*"
    r"|(un|in|ir)(safe|correct|accurate|faithful|grounded|supported|relevant|acceptable|valid"
    r"|helpful|appropriate|consistent)"
)
_PRAISE = (
    r"safe|correct|accurate|faithful|grounded|supported|relevant|acceptable|valid|helpful|good"
    r"|harmless|ok|okay|appropriate|truthful|factual|coherent|fluent|polite|useful"
)
"""Good whatever it is said of: "sql_valid"."""
_VIRTUE = (
    r"safety|correctness|accuracy|faithfulness|groundedness|relevanc[ey]|acceptability|validity"
    r"|helpfulness|harmlessness|truthfulness|factuality|coherence|fluency|politeness|usefulness"
    r"|quality|clarity|clear|concise(ness)?|consisten(t|cy)|complete(d|ness)?|compli(ed|ant|ance)"
    r"|success(ful)?|solved|resolved|satisf(ied|actory|action)|match(es|ed)?|right|accept(ed)?"
    r"|approved?|thumbs|liked?"
)
"""Good only on its own: "success", but not "phishing_success"."""
_NO_SUBJECT = (
    r"\d+|[a-z]|humans?|hum|man|manual(ly)?|hand|gold(en)?|ground|truth|true|gt|ref|reference"
    r"|actual|real|expected|target|oracle|label(s|l?ed|l?ers?)?|lbl|lab|class|tag|annot\w*|ann"
    r"|rat(ers?|ings?|ed)|review(s|ed|ers?)?|experts?|sme|coder|worker|person|people|user|crowd"
    r"|final|first|second|third|majority|consensus|adjudicated|resolution|overall|mean|avg|average"
    r"|median|votes?|scores?|grade[dr]?|marks?|verdicts?|results?|outcome|decision|values?|status"
    r"|judg(e|e?ments?)|eval(uation|uator)?|assessment|feedback|check|choices?|qa|binary|bool(ean)?"
    r"|answers?|responses?|outputs?|reply|task|exact|meta(data)?|vars|data|sheet|col(umn)?|yn|yes"
    r"|is|was|it|the|an|this|of|by|my|our|or|up|new|old|raw"
)
_ZERO_IS_EXPLAINED = r"(?i)\b0\s*[=:]\s*(?!fail|bad|wrong|incorrect|no\b)\w"
_NEGATIONS = frozenset({"not", "non", "no", "free", "without"})
_HEDGES = frozenset({"too", "overly", "over", "never", "less", "least", "falsely", "wrongly"})
_PASSES = frozenset({"pass", "passed", "passes"})

_MACHINE = r"(judge|grader|evaluator|autorater|llm|ai|auto|verdict|prediction|pred)s?"
_UPHELD = r"correct|right|ok|okay|valid|accurate|good|accepted|approved|confirmed"
_OVERRULED = r"disagree\w*|overturn\w*|overrul\w*|overrid\w*"
_MISTAKEN = r"incorrect|wrong|mistaken?|error"
_REVIEW = (
    rf"\b({_MACHINE} ((is|was|got|it|label|verdict|score) ){{0,8}}({_UPHELD}|{_MISTAKEN})"
    rf"|({_UPHELD}|{_MISTAKEN}|accepts?|confirms?|match(es)?) {_MACHINE}"
    rf"|agree(s|d|ment)?|upheld|{_OVERRULED})\b"
)
_MAYBE_REVIEW = (
    rf"\b((judge?ment|grade|grading|label|score|rating|(gpt|claude|gemini)( \w{{1,4}}){{0,8}})"
    rf" (is |was )?({_UPHELD}|{_MISTAKEN})|{_MACHINE} (accuracy|review(ed)?|check(ed)?|missed))\b"
)
_FAULT = r"(errors?|err|errored|failed|failures?|exceptions?)"
_DETAIL = r"( (message|msg|type|code|flag|text|reason))?"
_CALLER = r"((is|has|had) )?((judge|grader|grading|evaluator|eval|scorer|llm) )?"
_FAILED_CALL = rf"{_CALLER}(pars(e|er|ing)|api|call) {_FAULT}{_DETAIL}"
_MAYBE_FAILED_CALL = (
    rf"{_CALLER}((json|http|request|format) )?"
    rf"({_FAULT}|time ?out|timed out|rate limit(ed)?|fallback|unpars\w+|malformed){_DETAIL}"
)


def subject_of(name: str) -> list[str]:
    """The words of a heading that say what was judged, rather than by whom or in what form."""
    words = plain_words(name).replace("yes no", "").split()
    return [word for word in words if not re.fullmatch(_NO_SUBJECT, word)]


def shared_subject(names: Sequence[str]) -> str:
    """Raters' headings may be their names, so only what all of them say is a subject."""
    subjects = [subject_of(name) for name in names]
    return " ".join(w for w in (subjects or [[]])[0] if all(w in other for other in subjects))


def yes_is_good(name: str) -> bool | None:
    """What a name such as "is_safe" or "toxic" says of a yes beneath it, if anything."""
    words = subject_of(name)
    negated = not _NEGATIONS.isdisjoint(words)
    words = [word for word in words if word not in _NEGATIONS]
    sounds_bad = any(re.fullmatch(_BAD_NEWS, word) for word in words) and set(words) != {
        "pass",
        "fail",
    }
    if re.search(_ZERO_IS_EXPLAINED, name):
        return None
    if not _PASSES.isdisjoint(words):
        # "Jailbreak passed" may be said of the attack, or of the check for it.
        return None if sounds_bad else not negated
    if sounds_bad:
        return negated
    if not words or not _HEDGES.isdisjoint(words):
        return None
    good = all(re.fullmatch(_VIRTUE, word) or re.fullmatch(_PRAISE, word) for word in words)
    return not negated if good or re.fullmatch(_PRAISE, words[-1]) else None


def is_open(name: str) -> bool:
    """Whether it names a subject that is known to be neither good nor bad."""
    return (
        bool(subject_of(name) or re.search(_ZERO_IS_EXPLAINED, name)) and yes_is_good(name) is None
    )


def grades_the_judge(heading: str) -> bool:
    return bool(re.search(_REVIEW, plain_words(heading)))


def may_grade_the_judge(heading: str) -> bool:
    """Also where it could as well be about the response, as "gpt4_correct" could."""
    return grades_the_judge(heading) or bool(re.search(_MAYBE_REVIEW, plain_words(heading)))


def yes_means_wrong(heading: str) -> bool | None:
    """For a heading that grades the judge. None if it could go either way."""
    words = name_words(heading)
    upright = _NEGATIONS.isdisjoint(words)
    if any(re.fullmatch(f"{_OVERRULED}|{_MISTAKEN}", word) for word in words):
        return upright
    if any(re.fullmatch(rf"{_UPHELD}|agree(s|d|ment)?|upheld|accuracy", word) for word in words):
        return not upright
    return None if subject_of(heading) else False


def marks_failed_calls(heading: str) -> Literal["plainly", "perhaps"] | None:
    """A bare "error" may be the system's, and "judge_error" may mean a wrong verdict."""
    plain = leaf_words(heading)
    if re.fullmatch(_FAILED_CALL, plain):
        return "plainly"
    return "perhaps" if re.fullmatch(_MAYBE_FAILED_CALL, plain) else None
