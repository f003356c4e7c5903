"""What `explain` shows."""

from ..console import counted
from ..explain.portrait import NEWEST_EXAMPLES, Portrait
from .layout import Report, Table, shortened

CHILDREN_SHOWN = 10
_NAME_CHARACTERS = 36


def portrait_report(portrait: Portrait) -> Report:
    version, category = portrait.version, portrait.category
    examples = portrait.examples[category.code]
    whose = "A heading, whose categories have" if category.is_heading else "It has"
    return Report(
        f"{category.code} {category.name or ''}".strip(),
        [
            f"{whose} {counted(examples, 'example')} of the {version.examples:,} that version {version.version} of "
            f"{version.scheme} has learned from ({version.method} method).",
            *_place(portrait),
            *_keywords(portrait, examples),
            *_typical(portrait),
            *_confusions(portrait),
        ],
    )


def _place(portrait: Portrait) -> list[Table]:
    children = sorted(portrait.children, key=lambda child: -portrait.examples[child.code])
    line = [*enumerate([*portrait.ancestors, portrait.category])]
    line += [(len(line), child) for child in children[:CHILDREN_SHOWN]]
    rows = [
        [
            "  " * depth + category.code + (" <" if category == portrait.category else ""),
            f"{portrait.examples[category.code]:,}",
            shortened(category.name, _NAME_CHARACTERS),
        ]
        for depth, category in line
    ]
    if hidden := children[CHILDREN_SHOWN:]:
        rows.append(["  " * line[-1][0] + f"and {len(hidden):,} more", None, None])
    return [Table(["Place", "Examples", "Name"], rows)] if len(rows) > 1 else []


def _keywords(portrait: Portrait, examples: int) -> list[str | Table]:
    if not portrait.keywords:
        return ["No keyword marks it out yet. It needs more examples, or words in the manual."]
    if not any(keyword.examples for keyword in portrait.keywords):
        return [f"Its keywords come from the manual: {', '.join(keyword for keyword, *_ in portrait.keywords)}."]
    among = f"of the newest {NEWEST_EXAMPLES:,}" if examples > NEWEST_EXAMPLES else "of its examples"
    rows = [[keyword, f"{number:,}", f"{share:.0%}"] for keyword, number, share in portrait.keywords]
    return [
        f"Its keywords, with how many {among} have each, and its share of the keyword's weight in all categories:",
        Table(["Keyword", "Examples", "Share"], rows),
    ]


def _typical(portrait: Portrait) -> list[Table]:
    rows = [
        [doc_id, shortened(title, _NAME_CHARACTERS), ", ".join(keywords)]
        for doc_id, title, keywords in portrait.typical
    ]
    return [Table(["Typical documents", "Title", "Because of"], rows)] if rows else []


def _confusions(portrait: Portrait) -> list[str | Table]:
    if portrait.tested is None:
        return ["What it is confused with is known after `bunrui evaluate`."]
    evaluation = f"In the last evaluation, on {counted(portrait.tested, 'application')}"
    if not portrait.confusions:
        return [f"{evaluation}, no wrong first proposal concerned it."]
    rows = [
        [other, lost, gained, shortened(name, _NAME_CHARACTERS)] for other, name, lost, gained in portrait.confusions
    ]
    return [
        f"{evaluation}, these wrong first proposals concerned it:",
        Table(["Confused with", "Its documents put there", "Theirs put here", "Name"], rows),
    ]
