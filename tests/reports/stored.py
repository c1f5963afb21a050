"""Results files made by hand, and what a reader sees of a page."""

import json
from html.parser import HTMLParser

from markdown_it import MarkdownIt

from conformance.core.results.reading import Run

MARKUP = "</script></noscript><img src=x onerror=alert(1)>`a|b` **c** [d](e) @f $(g) ' \" \\| &amp;"


def result(case, verdict="pass", backend="chip", route="run", **more):
    facts = {"name": case, "op": "resize", "mode": "linear", "convention": "half_pixel", "dtype": "float32"}
    if verdict != "pass":
        facts["message"] = f"seen in {case}"
    if verdict not in ("pass", "unsupported"):
        facts["cause"] = f"cause of {verdict}"
    return (
        {"case": case, "backend": backend, "route": route, "verdict": verdict, "layout": "NCHW"}
        | facts
        | more
    )


def store(folder, results, complete=True, info=None, **header):
    """`info` is added to what the header says of each backend."""
    names = sorted({one["backend"] for one in results}) or ["chip"]
    usual = {
        "format": 1,
        "started": "2001-02-03T04:05:06+00:00",
        "tier": "default",
        "paths": [],
        "corpus": "c0ffee",
        "cases": len({one["case"] for one in results}),
        "items": len({(one["case"], one["backend"]) for one in results}),
        "shard": None,
        "tolerance": None,
        "machine": {"cpu": "Some CPU"},
        "libraries": {},
        "backends": {
            name: {"argument": name, "version": "1.0", "device": "npu"} | (info or {}) for name in names
        },
        "left_out": {},
        "selection": {},
    }
    footer = [{"finished": "2001-02-03T04:05:07+00:00", "seconds": 0, "complete": True}] * complete
    folder.mkdir(parents=True, exist_ok=True)
    lines = [usual | header, *results, *footer]
    (folder / "results.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return Run(folder)


class Page(HTMLParser):
    """A page without its scripts."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self._parts = set(), [], []
        self.feed(html)
        self.text = " ".join("".join(self._parts).split())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in ("href", "src")]

    def handle_data(self, data):
        if self.cdata_elem is None:
            self._parts.append(data.replace("\N{ZERO WIDTH SPACE}", ""))


def markdown_page(text):
    return Page(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text))
