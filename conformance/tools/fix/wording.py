"""What a fix changed, what that costs, or why there is none."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from conformance.tools.fix.fixing import Afterwards, Fix
from conformance.tools.fix.judging import did_not_run
from conformance.tools.scan.case_file import short
from conformance.tools.scan.outcomes import wrapped
from conformance.tools.scan.source.comparing import Comparison
from conformance.tools.scan.whole.wording import HEADINGS, node_line

_NAMES_SHOWN = 4
_LONGEST_MESSAGE = 300


def fix_lines(found: Fix) -> Iterator[str]:
    if not found.is_kept:
        yield from _not_kept(found)
        return
    if found.is_changed:
        yield f"{'FIXED' if found.is_right else 'FIXED but for a setting'}: wrote {found.out}"
    else:
        yield f"NOTHING TO FIX in the file: {found.out} has the same nodes"
    yield from (wrapped(line, "  ") for line in _changes(found))
    yield from (wrapped(_verdict(each), "  ") for each in found.runtimes)


def source_lines(out: Path, comparison: Comparison) -> Iterator[str]:
    """For a file that does not mean what its source does."""
    node = comparison.node
    what = f"{short(node.kind)} {short(node.name)}" if node else "the model"
    yield f"NOT FIXED: {out} is not written"
    yield wrapped(
        f"The conversion changed the meaning of {what}, and that is not mended: a fix keeps what the file "
        "means. Convert the model again. Without --source, --fix mends the runtimes' own faults alone.",
        "  ",
    )


def _changes(found: Fix) -> Iterator[str]:
    if found.is_tidied:
        yield "Local functions are inlined, and the nodes stand in running order."
    alike = defaultdict(list)
    for label, rewrite in found.edits.rewrites.items():
        site = found.sites[label]
        stays_open = site.is_resize and None in site.lengths[site.operands[0]]
        alike[site.node.op_type, rewrite.description, stays_open].append(label)
    for (op_type, description, stays_open), labels in alike.items():
        line = f"{op_type} {_names(labels)} became {description}."
        yield f"{line} Open lengths stay open." if stays_open else line
    if barriers := found.edits.barriers:
        yield f"Max(x, x) follows {_names(barriers)}. It changes no value, and ends a fusion."


def _names(names: list[str]) -> str:
    shown = ", ".join(map(short, names[:_NAMES_SHOWN]))
    return f"{shown} and {len(names) - _NAMES_SHOWN:,} more" if names[_NAMES_SHOWN:] else shown


def _verdict(runtime: Afterwards) -> str:
    line = f"{runtime.before.backend}: {HEADINGS[runtime.verdict.state]}"
    if runtime.needs_setting:
        line += f" ONLY with {runtime.before.setting}. No ONNX file can ask for that"
    if not runtime.seconds or (after := runtime.seconds[1]) is None:
        return f"{line}."
    line += f". One inference takes {_duration(after)}"
    if (before := runtime.seconds[0]) is None:
        return f"{line}; the original does not run."
    unoptimized = f" with {runtime.before.setting}" if did_not_run(runtime.before.verdict) else ""
    return f"{line}, {after / before:.2f} times the original's {_duration(before)}{unoptimized}."


def _duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"


def _not_kept(found: Fix) -> Iterator[str]:
    yield f"NOT FIXED: {found.out} is not written"
    for site in found.stuck:
        yield wrapped(
            f"{site.node.op_type} {short(site.label)} is wrong alone, and so is each rewrite.", "  "
        )
    for runtime in found.runtimes:
        if not runtime.agrees:
            yield wrapped(f"{runtime.before.backend}: {_obstacle(runtime)}", "  ")
    if found.edits:
        yield "  That is with these changes:"
        yield from (wrapped(line, "    ") for line in _changes(found))
    if mendable := [each.before.backend for each in found.runtimes if each.agrees and not found.stuck]:
        yield wrapped(f"It can be made right on {', '.join(mendable)}: choose that with --backend.", "  ")


def _obstacle(runtime: Afterwards) -> str:
    verdict, first = runtime.verdict, runtime.verdict.first_wrong
    if verdict.state == "inconclusive":
        return f"it cannot be confirmed: {verdict.message}. Real inputs may settle it; see --input."
    if first is None:
        message = verdict.message[:_LONGEST_MESSAGE]
        return f"still {HEADINGS[verdict.state]}, and no one node is to blame: {message}"
    why = "no rewrite of this node is right there" if first.judged else "the suite has no rewrite for this op"
    return f"still {HEADINGS[verdict.state]}, and {why}: {node_line(first, runtime.before.baseline)}"
