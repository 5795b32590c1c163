"""Power, or precision, against the size of a study."""

from cutline.results.planning import Size, curves

from .style import DASHES, SERIES, Figure, axis, figure, line, points, reference, share_axis, upright


def against_size(found: Size, labels: dict[str, str]) -> Figure:
    plan, (sizes, each) = found.plan, curves(found)
    goal, style = plan.half_width or plan.power, ".3f" if plan.auc and plan.half_width else ".1%"
    hover = f"%{{x:,}} patients: %{{y:{style}}}"
    traces = [
        line(sizes, values, labels[name], SERIES[place], DASHES[place], 1.8 if place else 3, hovertemplate=hover)
        for place, (name, values) in enumerate(each.items())
    ]
    mark: Figure = {
        "mode": "markers+text",
        "text": [f"  {found.patients:,}"],
        "hovertemplate": hover,
        "showlegend": False,
    }
    mark["textposition"] = "top right" if plan.half_width else "bottom right"
    traces += [
        reference([0, sizes[-1]], [goal, goal], "Your goal"),
        points([found.patients], [found.power or goal], "Needed", SERIES[0], size=12, **mark),
    ]
    y = axis("Half-width", range=[0, 3 * goal], tickformat=style) if plan.half_width else share_axis("Power", dtick=0.2)
    x = axis("Patients enrolled", range=[0, sizes[-1]], tickformat=",")
    return figure(traces, x, y, legend=len(each) > 1, shapes=[upright(found.patients)])
