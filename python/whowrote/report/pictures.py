"""A map and a dendrogram of writers, as inline SVG."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from markupsafe import Markup, escape
from numpy.typing import NDArray
from scipy.cluster.hierarchy import leaves_list

from whowrote.comparison.arrangement import arrange
from whowrote.comparison.embedding import vectors_of
from whowrote.data.arguments import flag
from whowrote.data.columns import Column
from whowrote.data.errors import WhowroteError
from whowrote.data.extras import require
from whowrote.data.files import PathLike, replacing
from whowrote.data.queries import as_queries
from whowrote.output.escapes import terminal as printable
from whowrote.report.tippett import GRID, INK

# Judgements: the tree takes time and memory by the square of the writers; a name's room.
MOST_WRITERS, LONGEST_NAME = 5000, 28
WIDTH, MAP_HEIGHT, MARGIN, LINE, LETTER = 720, 480, 36, 14, 6.4
# Dark enough to read as text on white.
COLOURS = ("#1c64b8", "#b35c00", "#1a7f4b", "#a8327f", "#6b4fbb", "#007b87", "#b3261e", "#6f6a00")
GREY = "#77818b"


def _short(name: Any) -> str:
    text = str(name)
    return text if len(text) <= LONGEST_NAME else text[: LONGEST_NAME - 1] + "…"


def _safe(name: Any) -> str:
    # XML allows neither of the last two characters of the first plane.
    return str(escape(printable(str(name)))).translate({0xFFFE: "\ufffd", 0xFFFF: "\ufffd"})


def _text(x: float, y: float, words: Any, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{_safe(words)}</text>'


def _svg(title: str, height: float, parts: list[str]) -> Markup:
    return Markup(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" role="img" '
        f'width="{WIDTH}" height="{height}" font-family="sans-serif" font-size="11" fill="{INK}">'
        f'<title>{title}</title><rect width="100%" height="100%" fill="#fff"/>'
        f"{''.join(parts)}</svg>"
    )


@dataclass(frozen=True, eq=False, repr=False)
class StyleMap:
    """Writers, arranged by their style vectors. Nearness is likeness, and not evidence."""

    names: list[Any]
    vectors: NDArray[np.float32]
    points: NDArray[np.float64]  # On the first two principal components.
    explained: tuple[float, float]  # The share of the variance along each.
    linkage: NDArray[np.float64]  # Ward's, for scipy.cluster.hierarchy.
    kinds: list[Any]  # What colours each writer, or None.

    def _colours(self) -> list[str]:
        kinds = [kind for kind in dict.fromkeys(self.kinds) if kind is not None]
        colours = {kind: COLOURS[place % len(COLOURS)] for place, kind in enumerate(kinds)}
        return [colours.get(kind, GREY if kinds else INK) for kind in self.kinds]

    def map_svg(self) -> Markup:
        """Names that would overlap are left for their points' tooltips."""
        room = np.array([WIDTH, MAP_HEIGHT]) - 3 * MARGIN
        middle = (self.points.min(axis=0) + self.points.max(axis=0)) / 2
        scale = np.min(room / np.ptp(self.points, axis=0).clip(min=1e-6))
        places = (self.points - middle) * (scale, -scale) + (WIDTH / 2, MAP_HEIGHT / 2 - 8)
        across, up = (f"{share:.0%} of the variance" for share in self.explained)
        parts = [
            f'<rect x="24" y="4" width="{WIDTH - 28}" height="{MAP_HEIGHT - 28}" fill="none" '
            f'stroke="{GRID}"/>',
            _text(WIDTH / 2, MAP_HEIGHT - 8, f"First component, {across}", 'text-anchor="middle"'),
            _text(
                -MAP_HEIGHT / 2,
                15,
                f"Second component, {up}",
                'text-anchor="middle" transform="rotate(-90)"',
            ),
        ]
        colours, labels = self._colours(), []
        boxes = np.hstack([places - 3, places + 3])
        for row in sorted(range(len(places)), key=lambda row: self.kinds[row] is None):
            (x, y), name, fill = places[row], _short(self.names[row]), f'fill="{colours[row]}"'
            tip = f"<title>{_safe(self.names[row])}</title>"
            parts.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3.5" {fill}>{tip}</circle>')
            width = LETTER * len(name.encode("gb18030", "replace"))  # Wide letters count twice.
            for left, top in ((6, -6), (-6 - width, -6), (-width / 2, -17), (-width / 2, 5)):
                box = np.array([x + left, y + top, x + left + width, y + top + 12])
                is_hit = np.all((boxes[:, :2] < box[2:]) & (boxes[:, 2:] > box[:2]), axis=1).any()
                if not is_hit and box[0] > 24 and box[2] < WIDTH - 4:
                    boxes = np.vstack([boxes, box])
                    anchor = "start" if left > 0 else "end" if top == -6 else "middle"
                    at = x + {"start": 6, "end": -6, "middle": 0}[anchor]
                    labels.append(_text(at, box[3] - 2, name, f'{fill} text-anchor="{anchor}"'))
                    break
        return _svg("Map of writers by style", MAP_HEIGHT, parts + labels)

    def dendrogram_svg(self) -> Markup:
        """The further left two branches join, the more alike their writers are."""
        count, colours = len(self.names), self._colours()
        left = 16 + LETTER * max(
            len(_short(name).encode("gb18030", "replace")) for name in self.names
        )
        left, top = min(left, WIDTH / 2), max(self.linkage[-1, 2], 1e-6)
        xs = left + (WIDTH - left - 16) * np.append(np.zeros(count), self.linkage[:, 2]) / top
        ys = np.zeros(2 * count - 1)
        ys[leaves_list(self.linkage)] = LINE * np.arange(1, count + 1)
        parts = [
            _text(left - 5, y + 4, _short(name), f'text-anchor="end" fill="{colour}"')
            for name, y, colour in zip(self.names, ys, colours, strict=False)
        ]
        kinds = list(self.kinds)
        for node, (a, b) in enumerate(self.linkage[:, :2].astype(int).tolist(), count):
            ys[node], is_pure = (ys[a] + ys[b]) / 2, kinds[a] == kinds[b]
            kinds.append(kinds[a] if is_pure else None)
            colours.append(colours[a] if is_pure else GREY)
            path = f"M{xs[a]:.1f} {ys[a]:.1f}H{xs[node]:.1f}V{ys[b]:.1f}H{xs[b]:.1f}"
            parts.append(f'<path d="{path}" fill="none" stroke="{colours[node]}"/>')
        axis = LINE * (count + 1)
        parts.append(f'<path d="M{left:.1f} {axis}H{WIDTH - 16}" stroke="{GRID}"/>')
        for share in np.linspace(0, 1, 5):
            x = left + (WIDTH - left - 16) * share
            parts.append(_text(x, axis + LINE, f"{top * share:.2f}", 'text-anchor="middle"'))
        parts.append(
            _text((left + WIDTH) / 2, axis + 2 * LINE, "Ward's distance", 'text-anchor="middle"')
        )
        return _svg("Dendrogram of writers by style", axis + 2.5 * LINE, parts)

    def save_map(self, path: PathLike) -> None:
        _save(path, self.map_svg())

    def save_dendrogram(self, path: PathLike) -> None:
        _save(path, self.dendrogram_svg())

    def to_frame(self) -> Any:
        """A pandas DataFrame of each writer's place on the map."""
        require("pandas", "pandas", "to_frame")
        import pandas as pd

        x, y = self.points.T
        return pd.DataFrame({"name": self.names, "kind": self.kinds, "x": x, "y": y})

    def __repr__(self) -> str:
        return f"<StyleMap: {len(self.names):,} writers>"

    def _repr_html_(self) -> str:
        # A notebook would typeset whatever stands between two dollar signs.
        pictures = str(self.map_svg()) + str(self.dendrogram_svg())
        return f'<div class="tex2jax_ignore mathjax_ignore">{pictures}</div>'


def _save(path: PathLike, picture: str) -> None:
    if Path(path).suffix.lower() != ".svg":
        raise WhowroteError(f"{path}: a picture is written as SVG; end the name with .svg")
    with replacing(path) as stream:
        stream.write(picture.encode())


def style_map(
    texts: Column,
    authors: Column,
    *,
    kinds: Mapping[Any, Any] | None = None,
    keep_quotes: bool = False,
    threads: int | None = None,
) -> StyleMap:
    """A map and a dendrogram of the authors, less any with no text of their own.

    Authors that `kinds` gives the same value get the same colour.
    """
    if not isinstance(kinds, Mapping | None):
        raise WhowroteError("kinds must be a dict, from an author to what colours them")
    queries = as_queries(texts, authors)
    if authors is None or len(queries.ids) > MOST_WRITERS:
        raise WhowroteError(
            f"a picture needs each text's author, and holds at most {MOST_WRITERS:,} of them; "
            "whowrote.embed gives vectors for more"
        )
    vectors = vectors_of(queries, flag(keep_quotes, "keep_quotes"), threads)
    has_text = vectors.any(axis=1)
    names, vectors = queries.ids[has_text].tolist(), vectors[has_text]
    if len(names) < 2:
        raise WhowroteError("a picture needs at least two authors with text of their own")
    return StyleMap(names, vectors, *arrange(vectors), [(kinds or {}).get(name) for name in names])
