"""A translation in words."""

from collections.abc import Iterator, Mapping, Sequence

from conformance.tensors import INTEGERS
from conformance.translate.search import Match, Translation
from conformance.translate.sources.source import Source
from conformance.translate.study import Grade

HEADLINES = {
    Grade.IDENTICAL: "identical",
    Grade.ROUNDING: "same up to rounding",
    Grade.TIES: "same except at ties",
    Grade.SPECIAL: "same except on special values",
    Grade.MIXED: "same unless one axis shrinks and the other grows",
    Grade.DIFFERENT: "no call matches",
}
NO_CALL = "has no call for such inputs"
# Halfway between rounding and truncating.
_TELLING_BIAS = 0.25


def remarks(match: Match, translation: Translation) -> list[str]:
    """The measured difference, how ties go, and what else the call needs."""
    return [*_difference(match), *_agreement(match), *_types(match, translation)]


def _difference(match: Match) -> Iterator[str]:
    measured = match.measured
    differing, elements = (
        sum(getattr(found, key) for found in measured) for key in ("differing", "elements")
    )
    tied = sum(found.tied for found in measured)
    if examples := [found.example for found in measured if found.example]:
        yield examples[-1]
    elif differing:
        largest = max(found.largest for found in measured)
        mean = sum((found.mean or 0) * found.elements for found in measured) / elements
        size = (
            f"{largest:.2g} of the value" if measured[0].mean is None else f"{largest:.3g} (mean {mean:.2g})"
        )
        yield f"{100 * differing / elements:.3g}% of outputs differ, by up to {size}"
    if tied and match.grade <= Grade.TIES:
        how = "differs only among the" if match.grade == Grade.TIES else "agrees on all"
        yield f"{how} {tied:,} outputs that lie on a tie"
    bias = max((found.bias for found in measured), key=abs, default=0)
    if match.grade == Grade.ROUNDING and abs(bias) > _TELLING_BIAS:
        yield f"{abs(bias):.2f} {'higher' if bias > 0 else 'lower'} on average"


def _agreement(match: Match) -> Iterator[str]:
    if match.grade != Grade.DIFFERENT:
        return
    if match.agrees:
        yield f"same {' and '.join(match.agrees)}"
    if refused := len(match.differences) - len(match.measured):
        yield f"gives no output of that shape for {refused} of the {len(match.differences)} inputs"


def _types(match: Match, translation: Translation) -> Iterator[str]:
    if match.converts:
        yield "on input converted to float32"
    if match.returns != translation.returns:
        one_integer = (match.returns in INTEGERS) != (translation.returns in INTEGERS)
        compared = " (compared after rounding and saturating)" * one_integer
        yield f"returns {match.returns}, not {translation.returns}{compared}"
    if match.composed:
        yield "composed of several ops"


def lines(source: Source, translations: Sequence[Translation], left_out: Mapping[str, str]) -> Iterator[str]:
    yield source.text
    yield from (f"  {note}" for note in source.notes)
    for translation in translations:
        yield f"\nOn {translation.inputs}"
        width = max(map(len, translation.matches), default=0)
        for name, match in translation.matches.items():
            if match is None:
                yield f"  {name:{width}}  {NO_CALL}"
                continue
            closest = "; the closest is" * (match.grade == Grade.DIFFERENT)
            yield f"  {name:{width}}  {HEADLINES[match.grade]}{closest}: {match.call}"
            if said := remarks(match, translation):
                yield f"  {'':{width}}    {'; '.join(said)}"
    if left_out:
        yield ""
    yield from (f"Not tried: {name}: {reason}" for name, reason in left_out.items())


def as_data(source: Source, translation: Translation) -> dict[str, object]:
    def one(match: Match | None) -> dict[str, object]:
        if match is None:
            return {"grade": "none", "headline": NO_CALL, "call": "", "remarks": []}
        largest = max((found.largest for found in match.measured), default=float("inf"))
        return {
            "grade": match.grade.name.lower(),
            "headline": HEADLINES[match.grade],
            "call": match.call,
            "relative": all(found.mean is None for found in match.measured),
            "max_difference": largest if largest < float("inf") else "inf",
            "remarks": remarks(match, translation),
        }

    return {
        "source": source.text,
        "backend": source.backend,
        "op": source.op,
        "notes": list(source.notes),
        "dtype": translation.dtype,
        "inputs": translation.inputs,
        "matches": {name: one(match) for name, match in translation.matches.items()},
    }
