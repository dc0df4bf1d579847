"""Draws the chart in docs/performance.md from that page's own table."""

from html import escape
from pathlib import Path

WORKS = ("Edge chain", "Otsu chain", "Labels and statistics")
LEFT, WIDTH, PITCH = 250, 380, 24


def ratios(page: str) -> list[tuple[str, float]]:
    """The 4K rows, with how many times as fast as its peer Limen is."""
    rows = [[cell.strip() for cell in line.split("|")[1:]] for line in page.splitlines()]
    return [
        (f"{work}, {row[0]}", float(row[5].removesuffix("x")))
        for work in WORKS
        for row in rows
        if row[1:3] == [work, "3840x2160"]
    ]


def chart(bars: list[tuple[str, float]]) -> str:
    height = PITCH * (len(bars) + 2)
    longest = max(ratio for _, ratio in bars)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 700 {height}" width="700"'
        ' font-family="sans-serif" font-size="13">',
        f'<rect width="700" height="{height}" fill="white"/>',
        '<text x="12" y="22" font-weight="bold">Times as fast as the fastest peer, at 4K</text>',
    ]
    for index, (name, ratio) in enumerate(bars):
        y = PITCH * (index + 2)
        length = round(WIDTH * ratio / longest)
        colour = "#1668d2" if name.endswith("GPU") else "#e08a1e"
        parts += [
            f'<text x="{LEFT - 8}" y="{y}" text-anchor="end">{escape(name)}</text>',
            f'<rect x="{LEFT}" y="{y - 13}" width="{length}" height="17" fill="{colour}"/>',
            f'<text x="{LEFT + length + 6}" y="{y}">{ratio:.1f}x</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])


if __name__ == "__main__":
    page = Path("docs/performance.md").read_text(encoding="utf-8")
    Path("docs/pictures/speed.svg").write_text(chart(ratios(page)), encoding="utf-8")
