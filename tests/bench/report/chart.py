"""Draws gamekit beside its rivals as an SVG of horizontal bars."""

from html import escape

from targets import ROWS, name_of

COLUMNS, PANEL_WIDTH, LABEL_WIDTH, BAR_WIDTH, LINE, MARGIN = 2, 440, 150, 200, 17, 20
COLOURS = {"gamekit": "#1f6feb", "arrays": "#8c959f", "memcpy": "#8c959f"}
ENTT_COLOUR = "#e0883a"


def figure(cost):
    """Three significant digits, without an exponent."""
    return f"{cost:,.0f}" if cost >= 100 else f"{cost:.1f}" if cost >= 10 else f"{cost:.2f}"


def text(x, y, content, attributes=""):
    return f'<text x="{x:.0f}" y="{y}"{attributes}>{escape(content)}</text>'


def panel(x, y, row, costs):
    """One row's bars, scaled to its longest."""
    yield text(x, y, row.title, ' font-weight="bold"')
    for contender, cost in costs.items():
        y += LINE
        width = max(1, BAR_WIDTH * cost / max(costs.values()))
        colour = COLOURS.get(contender, ENTT_COLOUR)
        yield text(x + LABEL_WIDTH - 6, y, name_of(contender), ' text-anchor="end"')
        yield f'<rect x="{x + LABEL_WIDTH}" y="{y - 11}" width="{width:.1f}" height="13" fill="{colour}"/>'
        yield text(x + LABEL_WIDTH + width + 6, y, f"{figure(cost)} {row.unit}")


def draw(results, size, caption):
    """Charts the rows that EnTT takes part in, at one size."""
    panels = [(ROWS[name], sizes.get(size, {})) for name, sizes in results.items()]
    panels = [(row, costs) for row, costs in panels if any(contender.startswith("entt") for contender in costs)]
    title = f"Cost per entity at {size:,} entities" if size else "Cost"
    parts = [
        text(MARGIN, 30, f"{title}: shorter is better, and each panel has its own scale", ' font-size="16"'),
        text(MARGIN, 50, caption, ' fill="#57606a"'),
    ]
    y = 82
    for first in range(0, len(panels), COLUMNS):
        line = panels[first : first + COLUMNS]
        for column, (row, costs) in enumerate(line):
            parts.extend(panel(MARGIN + column * PANEL_WIDTH, y, row, costs))
        y += LINE * (2 + max(len(costs) for _, costs in line))
    width = 2 * MARGIN + COLUMNS * PANEL_WIDTH
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{y}" viewBox="0 0 {width} {y}"'
            ' font-family="sans-serif" font-size="12" fill="#1f2328">',
            f'<rect width="{width}" height="{y}" fill="#fff"/>',
            *parts,
            "</svg>\n",
        ]
    )
