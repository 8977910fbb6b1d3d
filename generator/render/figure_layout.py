"""Any figure as a drawing, so that SVG and TikZ show the same picture."""

from generator.figure import Figure, Plot
from generator.render.drawing import Drawing, Text, spans
from generator.render.plot_layout import lay_out_plot
from generator.render.tree_layout import lay_out_tree


def lay_out(figure: Figure) -> Drawing:
    drawing = lay_out_plot(figure) if isinstance(figure, Plot) else lay_out_tree(figure)
    visible = (item for item in drawing.items if not isinstance(item, Text) or spans(item.text))
    return drawing._replace(items=tuple(visible))
