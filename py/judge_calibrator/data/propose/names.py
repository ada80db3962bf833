"""What headings and the names of files say of whose labels a column holds, and of what.

This reads more into a name than `data.headings` does, which also serves checks that nobody sees.
"""

import re
from collections.abc import Collection, Iterable
from typing import Literal

from judge_calibrator.data import cues
from judge_calibrator.data.headings import (
    holds_no_verdicts,
    leaf_words,
    names_a_source,
    names_a_verdict,
    names_an_item,
    plain_words,
    side_of,
    suggests,
)

Side = Literal["judge", "human", "rater"]

_MODEL = (
    r"(chat)?gpt|o [134]|claude|sonnet|opus|haiku|gemini|gemma|palm|llama|qwen|qwq|mi[sx]tral"
    r"|deepseek|phi \d|grok|glm|kimi|vicuna|falcon|olmo|nemotron|prometheus|g ?eval"
    r"|openai|anthropic"
)
_VARIANT = r"\d+|[bov]|mini|nano|turbo|flash|pro|lite|small|large|plus|instruct|chat|it|preview"
_MACHINE = (
    r"(judge|grader|evaluator|scorer|autorater|critic|verifier|classifier|llm|pred|prediction)s?"
    r"|j \d|predicted|guess(es)?|auto|automatic|automated|machine|ai|autoeval"
)
_HUMAN = (
    r"humans?|gold|golden|truth|groundtruth|gt|manual|hand|experts?|sme|adjudicated|crowd|mturk|qrels?"
    r"|physicians?|clinicians?"
)
_PERSON = r"(rater|annotator|labell?er|reviewer|worker|coder)s?"
_VERDICT = (
    r"(label|score|rating|grade|result|verdict|decision|judge?ment|preference|choice|vote)s?"
    r"|winner|pick|outcome|eval|evaluation|assessment"
)
_REPLY = r"answer|output|response"

_SAYS_JUDGE = re.compile(
    rf"\b({_MACHINE}|{_MODEL})\b|\bmodel ({_VERDICT})$|^y hat$",
)
_SAYS_HUMAN = re.compile(
    rf"\b({_HUMAN}|annotations?|(true|actual|expected|reference|majority|consensus|user|final)"
    r" labels?|majority vote|expected verdict)\b|^(y true|expected|majority|consensus)$"
)
_SAYS_RATER = re.compile(
    rf"\b({_PERSON}|annotations?|ann|anno|annot|human (judge|grader|evaluator)) (\d+|[a-e])\b"
    rf"|^{_PERSON} verdict$"
)
_PERSON_AS_JUDGE = re.compile(rf"^({_HUMAN}) (judge|grader|evaluator)( (\d+|{_VERDICT}))?$")
_SAYS_PEOPLE = re.compile(rf"\b({_PERSON}|annotations|annotated)\b")
_OWN_REPLY = re.compile(rf"\b(judge|grader|evaluator|human|annotator) (raw )?({_REPLY})$")
_FLAG = re.compile(rf"(is|has|needs|in) ({_HUMAN}|{_MACHINE})( (label|review|set))?")
_GRADING = re.compile(rf"\b({_VERDICT}|{_PERSON}|judge|grader|evaluator|correct|pass|passed)\b")
_PLAIN = re.compile(rf"((final|overall|is|binary) )?({_VERDICT}|correct|pass|passed)( \d+)?")
_NO_SUBJECT = re.compile(
    rf"\b(({_MODEL})( ({_VARIANT}))*|{_MACHINE}|{_HUMAN}|({_PERSON}|human)( (\d+|[a-e]))?"
    rf"|{_VERDICT}|{_REPLY}|annotations?|model|ground|true|final|mean|avg|average|majority|value"
    r"|column \d+|is|by|of|y)\b"
)
_ROLES = {
    "system": r"(system|model|generator|agent|candidate)( (id|name))?"
    r"|(target|response|answer|generator|evaluated|tested) model",
    "prompt": r"messages|conversation|chat|transcript|dialog(ue)?",
    "criterion": r"(criterion|criteria|metric|dimension|aspect|rubric) (name|id)",
}
_REASON = re.compile(
    r"(.*)(?<!finish )(?<!stop )\b(reason|reasoning|rationale|explanation|critique|justification)"
)
_OUTRIGHT = re.compile(
    r"\b(humans?|hand|judge[sd]?|judge?ments?|graders?|evaluators?|scorer|autorater|critic|verifier"
    rf"|j \d|verdicts?|scores?|ratings?|grades?|winner|preference|annotations?|qrels?|{_PERSON}"
    r"|(manual|experts?|sme|crowd|llm|ai|auto) labels?|adjudicated|majority|consensus)\b"
)
_STATUS = re.compile(
    r"success(ful)?|ok|status|parsed|valid|called|ran|run|used|done|cached|enabled"
)
_SETTING = re.compile(
    r"prompt_v(er)?|mode|provider|backend|template|temp(erature)?|seed|(top_)?[kp]|cot|threshold"
)
_ENDING = re.compile(r"(?<=[a-z]{3})(ness|ity|ion|ed|c[ey]|[esty]){1,3}(?=_|$)")
COUNTER = 5
"""The `key_rank` of a heading that numbers rows or repeats."""
_INDEX = re.compile(r"\.\d+(?=\.|$)")
_SECOND = {"0": "1", "1": "2", "first": "second"}


def side_named(heading: str) -> Side | None:
    """Whose labels these are. "judge_output" may hold verdicts, and "gpt4_output" does not."""
    words = plain_words(heading)
    if _FLAG.fullmatch(words) or (holds_no_verdicts(heading) and not _OWN_REPLY.search(words)):
        return None
    plainly = side_of(heading) if words != "label" else None
    is_rater = plainly == "rater" or _SAYS_RATER.search(words)
    if _SAYS_JUDGE.search(_PERSON_AS_JUDGE.sub("", words)):
        # "llm_annotation" is a judge's, and "judge_vs_human" is neither's.
        return None if re.search(rf"\b({_HUMAN})\b", words) else "judge"
    if is_rater or plainly == "human" or _SAYS_HUMAN.search(words):
        return "rater" if is_rater else "human"
    return "judge" if plainly == "judge" else None


def party_named(heading: str) -> str | None:
    """ "judge" or "human", at a glance."""
    return "human" if is_bare_label(heading) else party(side_named(heading))


def party(side: Side | None) -> str | None:
    return "human" if side == "rater" else side


def side_of_place(name: str, shared: Collection[str]) -> Side | None:
    """Of a file, folder or sheet, less the words that all of them have."""
    words = " ".join(word for word in plain_words(name).split() if word not in shared)
    if (found := _SAYS_RATER.search(plain_words(name))) and found[0].split()[-1] not in shared:
        return "rater"
    if re.search(r"\bhuman \d\b", words):
        return "rater"
    is_human = re.search(rf"\b({_HUMAN})\b", words)
    is_judge = re.search(rf"\b({_MACHINE}|verdicts?|judge?ments)\b", words)
    if is_human or is_judge:
        return None if is_human and is_judge else "human" if is_human else "judge"
    return "judge" if _SAYS_JUDGE.search(words) else "human" if _SAYS_PEOPLE.search(words) else None


def is_plain(heading: str) -> bool:
    """Whether it holds labels, without saying whose."""
    return names_a_verdict(heading) or bool(_PLAIN.fullmatch(leaf_words(heading)))


def is_bare_label(heading: str) -> bool:
    """It may be a person's, the data set's or the judge's."""
    return leaf_words(heading) in ("label", "labels")


def subject(heading: str) -> str:
    """What was judged: "tone" in "tone_gpt4" and in "scores.human.tone"."""
    return "_".join(_NO_SUBJECT.sub("", plain_words(_INDEX.sub("", heading))).split())


def stem(about: str) -> str:
    """The same for the subjects "faithful" and "faithfulness", or "relevant" and "relevance"."""
    return _ENDING.sub("", about)


def may_agree(about: str, other: str) -> bool:
    """Whether two subjects may be the same thing."""
    return not about or not other or bool({*stem(about).split("_")} & {*stem(other).split("_")})


def is_outright(name: str) -> bool:
    """Whether it speaks of people or of judging, as "gold", "pred" and "gpt4" do not."""
    return bool(_OUTRIGHT.search(plain_words(name)))


def names_a_model(heading: str) -> bool:
    return bool(re.search(rf"\b({_MODEL})\b", plain_words(heading)))


def may_be_a_benchmark(name: str, beside: str) -> bool:
    """As "human_eval" may, unless it is beside a "judge_eval"."""
    return "human eval " in f"{plain_words(name)} " and "eval" not in plain_words(beside).split()


def is_a_status(about: str) -> bool:
    return bool(_STATUS.fullmatch(about))


def is_a_setting(about: str) -> bool:
    return bool(_SETTING.fullmatch(about))


def key_rank(heading: str) -> int:
    """Ids come first, and last what may match by chance."""
    tests = (
        names_an_item(heading),
        names_a_source(heading),
        cues.is_key(heading)
        or (cues.may_relate_items(heading) and not suggests(heading, "prompt")),
        suggests(heading, "text"),
        suggests(heading, "prompt"),
        cues.orders_rows(heading),
        True,
    )
    return tests.index(True)


def speaks_of_grading(heading: str) -> bool:
    """As "ai_tone_score" does, and "ai_generated" or "human_written" does not."""
    return bool(_GRADING.search(plain_words(heading)))


def without_subject(heading: str) -> str:
    """Who judged: "gpt 4" in "tone_gpt4"."""
    return " ".join(found[0] for found in _NO_SUBJECT.finditer(plain_words(heading)))


def are_numbered(headings: Iterable[str]) -> bool:
    """Whether they differ in a number alone."""
    return len({re.sub(r"\d+", "0", heading) for heading in headings}) == 1


def is_second_of(heading: str, first: str) -> bool:
    """As "rounds.1.pick" is of "rounds.0.pick", and "second_game" of "first_game"."""
    ours, theirs = plain_words(heading).split(), plain_words(first).split()
    differing = [(a, b) for a, b in zip(theirs, ours, strict=False) if a != b]
    is_next = len(differing) == 1 and _SECOND.get(differing[0][0]) == differing[0][1]
    return is_next and len(ours) == len(theirs) and not re.search(_MODEL, " ".join(ours))


def may_be(heading: str, role: str) -> bool:
    if role in _ROLES and re.fullmatch(_ROLES[role], leaf_words(heading)):
        return True
    return suggests(heading, role)


def is_a_reply(heading: str) -> bool:
    """As "response" and "answer_2" are."""
    return suggests(re.sub(r" (\d|[ab])$", "", leaf_words(heading)), "text")


def is_under_a_judge(heading: str) -> bool:
    """As "judgment.response" is, which would show raters the verdict."""
    above = plain_words(heading.rpartition(".")[0])
    return bool(re.search(r"\b(judge|grader|evaluator|judge?ment|verdict|evaluation)s?\b", above))


def explains(reason: str, judge: str) -> bool:
    """Whether it may be about the same thing as the judge's column: "tone_reason" and "tone"."""
    found = _REASON.fullmatch(plain_words(reason))
    return found is not None and stem(subject(found[1])) in ("", stem(subject(judge)))


def is_a_persons_note(heading: str) -> bool:
    """As "reviewer_comment" and "human_rationale" are."""
    words = plain_words(heading)
    is_remark = cues.names_a_note(heading) or _REASON.fullmatch(words)
    return bool(is_remark and re.search(rf"\b(humans?|experts?|sme|{_PERSON})\b", words))


def is_a_judges_reason(heading: str) -> bool:
    found = _REASON.fullmatch(plain_words(heading))
    return found is not None and not re.search(rf"\b({_HUMAN}|{_PERSON})\b", found[1])
