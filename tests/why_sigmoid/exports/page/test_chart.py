"""Browser tests of the page's interactive charts."""

import itertools
import re
from unittest.mock import patch

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit

from analysis.binary import sweep
from analysis.lessons.loading import load_lesson
from tests.support.browser import (
    boxes_overlap,
    click_element,
    drag_pointer,
    evaluate_all,
    evaluate_one,
    get_box,
    get_boxes,
    get_centre,
    get_text,
    is_in_viewport,
    press_keys,
    wait_for_next_frame,
    write_blank_pack,
)
from tests.support.datasets import build_lesson
from why_sigmoid.i18n.number_format import parse_number as parse_number_text

DESKTOP, PHONE_LANDSCAPE, PHONE_PORTRAIT = (1280, 800), (844, 390), (390, 844)
SEPARABLE_X, SEPARABLE_Y = [1, 2, 3, 4, 6, 7, 8, 9], [0, 0, 0, 0, 1, 1, 1, 1]
LOAD_COUNTER = itertools.count()


@pytest.fixture(scope="module")
def tumour_pack(tmp_path_factory):
    lesson = load_lesson("tumour-radius", {"outlier": {"x": [150]}})
    return write_blank_pack(lesson, tmp_path_factory.mktemp("tumours"))


@pytest.fixture(scope="module")
def histogram_pack(tmp_path_factory):
    x, y = np.repeat([1, 2, 3, 4], [900, 300, 600, 150]), np.repeat([0, 1], [1200, 750])
    lesson = build_lesson(x, y, outlier={"x": [6]})
    # Each outlier position costs two fits, and the tests need few.
    with patch.object(sweep, "MAX_STEP_COUNT", sweep.MIN_STEP_COUNT):
        return write_blank_pack(lesson, tmp_path_factory.mktemp("histogram"))


@pytest.fixture(scope="module")
def separable_pack(tmp_path_factory):
    outlier = {"x": [20, 25], "label": 1}
    lesson = build_lesson(SEPARABLE_X, SEPARABLE_Y, outlier=outlier)
    return write_blank_pack(lesson, tmp_path_factory.mktemp("separable"))


@pytest.fixture(scope="module")
def shared_page(chromium):
    """One Chromium tab for the module, since a new tab costs more than most of its tests."""
    page = chromium.new_page(offline=True, reduced_motion="reduce", has_touch=True)
    yield page
    page.close()


@pytest.fixture
def open_chart(shared_page):
    """Yield a function that loads a pack's page, and scrolls to its section `section_id`."""
    errors = []

    def record_error(error):
        errors.append(error)

    def record_console_error(message):
        if message.type == "error" and not message.location["url"].endswith("film.mp4"):
            errors.append(message.text)

    def load_page(directory, size=DESKTOP, section_id="play"):
        shared_page.set_viewport_size({"width": size[0], "height": size[1]})
        # A distinct query forces a load, which a URL with the same path and a fragment does not.
        url = f"{(directory / 'index.html').as_uri()}?{next(LOAD_COUNTER)}#{section_id}"
        shared_page.goto(url)
        shared_page.evaluate("document.fonts.ready.then(() => null)")
        wait_for_next_frame(shared_page)
        return shared_page

    shared_page.on("pageerror", record_error)
    shared_page.on("console", record_console_error)
    yield load_page
    shared_page.remove_listener("pageerror", record_error)
    shared_page.remove_listener("console", record_console_error)
    assert errors == []


@pytest.fixture(params=["chromium", pytest.param("firefox", marks=pytest.mark.thorough)])
def open_chart_in_browser(request):
    """Like `open_chart`, for tests of input events and layout, which differ by browser."""
    if request.param == "chromium":
        return request.getfixturevalue("open_chart")
    open_in_firefox = request.getfixturevalue("open_in_firefox")

    def load_page(directory, size=DESKTOP, section_id="play"):
        page = open_in_firefox(directory, size)
        evaluate_one(page, f"#{section_id}", "it.scrollIntoView()")
        return page

    return load_page


def drag_touch(page, start_point, *path):
    cdp_session = page.context.new_cdp_session(page)
    for index, (x, y) in enumerate([start_point, *path]):
        event = {"type": "touchMove" if index else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        cdp_session.send("Input.dispatchTouchEvent", event)
        wait_for_next_frame(page)
    cdp_session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    wait_for_next_frame(page)


def parse_number(label_text):
    return float(re.sub(r"[^-\d.]", "", label_text.replace("−", "-")))


def to_viewport_point(page, x, y, section="#play"):
    """Convert (`x`, `y`) to viewport pixels, calibrated on the first two ticks and the walls."""
    first_tick_value, second_tick_value = map(
        parse_number, evaluate_all(page, f"{section} text.tick", "it.textContent")[:2]
    )
    first_tick_x, second_tick_x = (
        tick["x"] + tick["width"] / 2 for tick in get_boxes(page, f"{section} path.tick")[:2]
    )
    y0_pixel, y1_pixel = (get_centre(page, f"{section} .wall.wall-{label}")[1] for label in (0, 1))
    return first_tick_x + (second_tick_x - first_tick_x) * (x - first_tick_value) / (
        second_tick_value - first_tick_value
    ), y0_pixel + y * (y1_pixel - y0_pixel)


def read_outlier_state(page):
    return get_text(page, "#outlier-value"), evaluate_one(
        page, "[name=label]:checked", "Number(it.value)"
    )


def fit_reference_models(x, y):
    x = sm.add_constant(np.array(x))
    return sm.OLS(y, x).fit().params, sm.Logit(y, x).fit(disp=0).params


def assert_fits_displayed(page, lesson, outlier_x, label):
    """Assert that `page` shows the outlier at (`outlier_x`, `label`) and both decision boundaries
    of `lesson` refitted with it: as readout text, and in position to within 1 pixel.
    """
    line, logistic_model = fit_reference_models([*lesson.x, outlier_x], [*lesson.y, label])
    assert read_outlier_state(page) == (f"${outlier_x}k", label)
    for model, boundary in (
        ("line", (0.5 - line[0]) / line[1]),
        ("sigmoid", -logistic_model[0] / logistic_model[1]),
    ):
        expected_text = f"{'−' * int(boundary < 0)}${abs(boundary):.1f}k"
        assert get_text(page, f"#{model}-readout .boundary") == expected_text
        assert get_centre(page, f".boundary-line.{model}")[0] == pytest.approx(
            to_viewport_point(page, boundary, 0)[0], abs=1
        )
    assert get_centre(page, ".outlier") == pytest.approx(
        to_viewport_point(page, outlier_x, label), abs=1
    )


def test_drag_changes_outlier_x_and_label(open_chart_in_browser, blank_pack, lesson):
    page = open_chart_in_browser(blank_pack)
    assert_fits_displayed(page, lesson, 500, 0)
    for outlier_x, label in (500, 1), (200, 0):
        drag_pointer(page, get_centre(page, ".outlier"), to_viewport_point(page, outlier_x, label))
        assert_fits_displayed(page, lesson, outlier_x, label)
    click_element(page, "#play [type=reset]")
    assert_fits_displayed(page, lesson, 500, 0)


def test_touch_drag_moves_outlier_without_scrolling(open_chart, blank_pack, lesson):
    page = open_chart(blank_pack, (320, 700))
    scroll_y = page.evaluate("scrollY")
    drag_touch(page, *(to_viewport_point(page, *point) for point in [(500, 0), (500, 1), (400, 1)]))
    page.wait_for_function("document.getElementById('outlier-value').textContent == '$400k'")
    assert_fits_displayed(page, lesson, 400, 1)
    assert page.evaluate("scrollY") == scroll_y
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_other_pointer_input_does_not_move_outlier(open_chart_in_browser, blank_pack):
    page = open_chart_in_browser(blank_pack)
    other_point, (x, y) = to_viewport_point(page, 200, 1), get_centre(page, ".outlier")
    tick = get_boxes(page, "#play text.tick")[1]
    drag_pointer(page, (tick["x"] + 5, tick["y"] + 5))
    drag_pointer(page, other_point)
    drag_pointer(page, (x + 15, y))
    drag_pointer(
        page, get_centre(page, "#line-readout h3"), to_viewport_point(page, 150, 1), other_point
    )
    drag_pointer(page, (x, y), other_point, button="right")
    drag_pointer(page, other_point, button="right")
    page.mouse.move(x, y)
    page.mouse.move(x - 20, y)
    assert read_outlier_state(page) == ("$500k", 0)


@pytest.mark.parametrize("viewport_size", [(1280, 800), (844, 390), (320, 700)])
def test_keyboard_operates_all_controls_within_viewport(
    open_chart_in_browser, blank_pack, lesson, viewport_size
):
    page = open_chart_in_browser(blank_pack, viewport_size)
    assert is_in_viewport(page, "#play-heading, #play .readout, #plot, #controls")
    evaluate_one(page, "nav a", "it.focus()")
    press_keys(page, "Tab")
    assert is_in_viewport(page, "#play .readout, #plot, #controls")
    press_keys(page, "ArrowRight", "Tab", "ArrowRight")
    assert_fits_displayed(page, lesson, 505, 1)
    assert evaluate_one(page, "[name=position]", "it.getAttribute('aria-valuetext')") == "$505k"
    initial_width = get_box(page, "#play .rows-0:not(.misclassified)")["width"]
    press_keys(page, "Tab", "Space")
    assert get_box(page, "#play .rows-0:not(.misclassified)")["width"] > 2 * initial_width
    assert is_in_viewport(page, "#play .readout, #plot, #controls")


def test_close_up_drag_is_monotonic_and_hides_no_row(open_chart, tumour_pack):
    page = open_chart(tumour_pack)
    assert evaluate_one(page, "[name=closeUp]", "it.checked")
    assert read_outlier_state(page) == ("150", 1)
    (x, y), label_box = get_centre(page, ".outlier"), get_box(page, "#outlier-value")
    assert label_box["left"] < x < label_box["right"] and abs(label_box["y"] - y) < 50
    assert get_box(page, "#play .halo")["left"] > max(
        rows["right"] for rows in get_boxes(page, "#play .rows-1")
    )
    displayed_values = []
    for offset in -60, -20, 0, 20:
        drag_pointer(page, get_centre(page, ".outlier"), (x + offset, y))
        assert get_centre(page, ".outlier") == pytest.approx((x + offset, y), abs=2)
        displayed_values.append(
            [
                parse_number(get_text(page, selector))
                for selector in ("#outlier-value", ".line .boundary")
            ]
        )
    assert (np.diff(displayed_values, axis=0) > 0).all()


def test_outlier_is_offset_to_avoid_overlapping_a_row(open_chart, blank_pack):
    page = open_chart(blank_pack)
    drag_pointer(page, get_centre(page, ".outlier"), to_viewport_point(page, 110, 0))
    assert read_outlier_state(page) == ("$110k", 0)
    assert not any(
        boxes_overlap(get_box(page, ".outlier"), rows) for rows in get_boxes(page, "#play .rows-0")
    )


@pytest.mark.parametrize("viewport_size", [(1280, 800), (320, 700)])
def test_readouts_show_original_boundary_and_connect_to_boundary_line(
    open_chart_in_browser, blank_pack, lesson, viewport_size
):
    page = open_chart_in_browser(blank_pack, viewport_size)
    line, logistic_model = fit_reference_models(lesson.x, lesson.y)
    for model, original_boundary in (
        ("line", (0.5 - line[0]) / line[1]),
        ("sigmoid", -logistic_model[0] / logistic_model[1]),
    ):
        assert (
            get_text(page, f"#{model}-readout .baseline-value") == f"was ${original_boundary:.1f}k"
        )
        boundary_box, baseline_box, score_box = (
            get_box(page, f".{model} .{class_name}")
            for class_name in ("boundary", "baseline-value", "score")
        )
        assert (
            boundary_box["top"]
            < baseline_box["top"]
            < baseline_box["bottom"]
            < score_box["top"] + 1
        )
        readout_box, leader_box = (
            get_box(page, f"#{model}-readout"),
            get_box(page, f".leader.{model}"),
        )
        boundary_line = get_box(page, f".boundary-line.{model}")
        assert (
            leader_box["top"]
            <= readout_box["bottom"]
            < boundary_line["top"]
            <= leader_box["bottom"] + 1
        )
        assert (
            leader_box["left"] <= readout_box["right"] + 1
            and readout_box["left"] <= leader_box["right"] + 1
        )
        assert (
            leader_box["left"] - 1
            <= get_centre(page, f".boundary-line.{model}")[0]
            <= leader_box["right"] + 1
        )
    text_boxes = get_boxes(page, "#play :is(.readout, .class-name, #outlier-value, svg text)")
    assert not any(
        boxes_overlap(text_box, other_box)
        for i, text_box in enumerate(text_boxes)
        for other_box in text_boxes[:i]
    )


def test_line_leaves_gap_in_wall_and_is_highlighted_out_of_bounds(open_chart, blank_pack, lesson):
    page = open_chart(blank_pack)
    (intercept, slope), _ = fit_reference_models([*lesson.x, 500], [*lesson.y, 0])
    exit_x, wall_y = to_viewport_point(page, -intercept / slope, 0)
    segment_box, plot_left = get_box(page, ".curve.danger"), get_box(page, "#plot svg")["left"]
    assert (segment_box["left"], segment_box["top"]) == pytest.approx((exit_x, wall_y), abs=9)
    for label, gap_count in (0, 1), (1, 0):
        path_data = evaluate_one(page, f"#play .bricks.inner.wall-{label}", "it.getAttribute('d')")
        segment_start_x = plot_left + np.array(re.findall(r"M([\d.]+)", path_data), float)
        gap_indexes = np.flatnonzero(
            np.diff(segment_start_x) > 1.5 * np.median(np.diff(segment_start_x))
        )
        assert [segment_start_x[i] < exit_x < segment_start_x[i + 1] for i in gap_indexes] == [
            True
        ] * gap_count


def get_subpaths(page, selector):
    return "".join(evaluate_all(page, selector, "it.getAttribute('d')")).split("M")[1:]


def test_each_row_has_a_marker_outside_its_wall(open_chart, tumour_pack):
    page = open_chart(tumour_pack)
    circles, diamonds = (
        get_subpaths(page, "#play .marker.rows-0"),
        get_subpaths(page, "#play .marker.rows-1"),
    )
    assert (len(set(circles)), len(set(diamonds))) == (357, 212)
    assert all("a" in shape for shape in circles) and not any("a" in shape for shape in diamonds)
    assert all(
        rows["top"] > to_viewport_point(page, 0, 0)[1] for rows in get_boxes(page, "#play .rows-0")
    )
    assert all(
        rows["bottom"] < to_viewport_point(page, 0, 1)[1]
        for rows in get_boxes(page, "#play .rows-1")
    )
    assert (
        get_text(page, ".line .score")
        == f"{570 - len(get_subpaths(page, '#play .misclassified'))} of 570 right"
    )


def test_large_dataset_uses_histogram_with_shared_scale(open_chart, histogram_pack):
    page = open_chart(histogram_pack)
    bar_heights = [
        abs(float(re.search(r"v([-\d.]+)", bar)[1])) for bar in get_subpaths(page, "#play .bar")
    ]
    assert np.array(bar_heights) / bar_heights[0] == pytest.approx(
        np.array([900, 300, 600, 150]) / 900
    )


def test_label_depends_on_vertical_travel_since_the_grab(open_chart, blank_pack):
    page = open_chart(blank_pack, PHONE_LANDSCAPE)
    drag_pointer(page, get_centre(page, ".outlier"), to_viewport_point(page, 110, 0))
    # The outlier is offset inward here, so the top of its handle is close to the threshold.
    x, y = get_centre(page, "#handle")[0], get_box(page, "#handle")["top"] + 2
    end_x, threshold_y = to_viewport_point(page, 300, 0.5)
    assert y - 8 < threshold_y
    drag_pointer(page, (x, y), (end_x, y - 8))
    assert read_outlier_state(page) == ("$300k", 0)


def test_readouts_stay_in_viewport_after_rotation(open_chart, blank_pack):
    page = open_chart(blank_pack, PHONE_LANDSCAPE)
    page.set_viewport_size({"width": 390, "height": 844})
    wait_for_next_frame(page)
    evaluate_one(page, "#play", "it.scrollIntoView()")
    wait_for_next_frame(page)
    assert is_in_viewport(page, "#play .readout")


def test_drift_does_not_move_outlier_past_an_axis_break(open_chart, blank_pack):
    page = open_chart(blank_pack, PHONE_PORTRAIT)
    click_element(page, "[name=closeUp]")
    x, y = get_centre(page, ".outlier")
    drag_pointer(page, (x, y), (x - 8, y), (x - 14, to_viewport_point(page, 0, 1)[1]))
    assert read_outlier_state(page) == ("$500k", 1)
    x, y = get_centre(page, ".outlier")
    drag_pointer(page, (x, y), (x - 12.5, y))
    assert read_outlier_state(page) == ("$490k", 1)


def test_slider_follows_touch_tap_and_drag_but_not_scroll(open_chart, blank_pack):
    page = open_chart(blank_pack, PHONE_PORTRAIT)
    x, y = get_centre(page, "[name=position]")
    drag_touch(page, (x, y))
    tapped_value = parse_number(get_text(page, "#outlier-value"))
    assert tapped_value == pytest.approx((25 + 595) / 2, abs=10)
    drag_touch(page, (x, y), (x + 30, y), (x + 60, y))
    dragged_state, scroll_y = read_outlier_state(page), page.evaluate("scrollY")
    assert parse_number(dragged_state[0]) > tapped_value + 80
    drag_touch(page, (x - 60, y), *((x - 58, y - distance) for distance in (5, 30, 60, 90)))
    assert page.evaluate("scrollY") > scroll_y
    assert read_outlier_state(page) == dragged_state


def assert_regions_displayed(page, section, boundary, right_label):
    """Assert that the tints of `section` meet at `boundary`, with `right_label` on the right."""
    (x, top), (_, bottom) = (to_viewport_point(page, boundary, y, section) for y in (1, 0))
    for label, edge in (right_label, "left"), (1 - right_label, "right"):
        box = get_box(page, f"{section} .region.class-{label}")
        assert (box[edge], box["top"], box["bottom"]) == pytest.approx((x, top, bottom), abs=2.5)


def test_tints_and_outlier_follow_the_line_and_readouts_keep_their_sides(
    open_chart, blank_pack, lesson
):
    page = open_chart(blank_pack)
    readout_orders, boundary_orders, error_counts = set(), set(), set()
    for outlier_x, label in (500, 0), (500, 1), (200, 1), (40, 0), (40, 1):
        # The outlier may be offset from its wall, so each drag starts from the initial state.
        click_element(page, "#play [type=reset]")
        drag_pointer(page, get_centre(page, ".outlier"), to_viewport_point(page, outlier_x, label))
        x, y = np.array([*lesson.x, outlier_x]), np.array([*lesson.y, label])
        (intercept, slope), logistic_model = fit_reference_models(x, y)
        assert_regions_displayed(page, "#play", (0.5 - intercept) / slope, int(slope > 0))
        is_misclassified = (intercept + slope * x > 0.5) != y
        outlier_error_count = len(get_subpaths(page, ".outlier.misclassified"))
        assert outlier_error_count == is_misclassified[-1]
        assert len(get_subpaths(page, "#play .misclassified")) == is_misclassified.sum()
        error_counts.add(outlier_error_count)
        boundary_orders.add((0.5 - intercept) / slope < -logistic_model[0] / logistic_model[1])
        line_box, sigmoid_box = get_boxes(page, "#play .readout")
        readout_orders.add(line_box["x"] < sigmoid_box["x"])
    assert (len(error_counts), len(boundary_orders), len(readout_orders)) == (2, 2, 1)


def test_outlier_group_has_a_noun_and_marks_each_misclassified_row(open_chart, separable_pack):
    page = open_chart(separable_pack)
    x, y = get_centre(page, "#handle")
    drag_pointer(page, (x, y), (to_viewport_point(page, 5.5, 1)[0], y))
    assert re.fullmatch(r"2 [a-z]+s from 3 to 8", get_text(page, "#outlier-value"))
    (intercept, slope), _ = fit_reference_models([*SEPARABLE_X, 3, 8], [*SEPARABLE_Y, 1, 1])
    assert intercept + 3 * slope < 0.5 < intercept + 8 * slope
    for selector, x in (".outlier.misclassified", 3), (".outlier:not(.misclassified)", 8):
        assert get_centre(page, selector)[0] == pytest.approx(
            to_viewport_point(page, x, 1)[0], abs=10
        )


@pytest.mark.parametrize("pack_name", ["separable_pack", "tumour_pack", "histogram_pack"])
def test_only_misclassified_rows_are_hollow(open_chart, request, pack_name):
    page = open_chart(request.getfixturevalue(pack_name))
    if pack_name == "histogram_pack":
        page.locator("[name=position]").fill("0")
        page.evaluate("document.querySelector('[name=label][value=\"1\"]').click()")
    is_hollow = "getComputedStyle(it).fill == getComputedStyle(document.body).backgroundColor"
    assert set(evaluate_all(page, ".misclassified", is_hollow)) == {True}
    assert set(evaluate_all(page, ":is(.marker, .bar):not(.misclassified)", is_hollow)) == {False}


def read_manual_curve(page):
    """Return the boundary and slope of the drawn sigmoid, from a regression of its logit."""
    path_data = evaluate_one(page, ".curve.manual", "it.getAttribute('d')")
    svg_box = get_box(page, "#fit svg")
    pixels = np.array([point.split(",") for point in path_data[1:].split("L")], float)
    origin, unit = (np.array(to_viewport_point(page, value, value, "#fit")) for value in (0, 1))
    x, p = ((pixels + np.array([svg_box["x"], svg_box["y"]]) - origin) / (unit - origin)).T
    is_unsaturated = abs(p - 0.5) < 0.45
    slope, intercept = np.polyfit(x[is_unsaturated], logit(p[is_unsaturated]), 1)
    return -intercept / slope, slope


def read_likelihood(page):
    return parse_number_text(get_text(page, "#likelihood").removeprefix("> "))


def compute_likelihood(x, y, boundary, slope):
    return np.prod(expit((2 * np.array(y) - 1) * slope * (np.array(x) - boundary)))


def assert_likelihood_displayed(page, x, y, expected_verdict):
    """Assert that the readout and the tints are those of the drawn curve, and return that curve."""
    boundary, slope = read_manual_curve(page)
    assert read_likelihood(page) == pytest.approx(
        compute_likelihood(x, y, boundary, slope), rel=0.06
    )
    assert_regions_displayed(page, "#fit", boundary, int(slope > 0))
    assert evaluate_one(page, "#verdicts .current", "it.dataset.verdict") == expected_verdict
    assert len(get_boxes(page, ".fitted")) == (expected_verdict != "lower")
    return boundary, slope


@pytest.mark.parametrize("viewport_size", [DESKTOP, PHONE_LANDSCAPE, PHONE_PORTRAIT])
def test_drag_slides_and_steepens_manual_curve(
    open_chart_in_browser, blank_pack, lesson, viewport_size
):
    page = open_chart_in_browser(blank_pack, viewport_size, "fit")
    assert is_in_viewport(page, "#fit :is(h2, #likelihoods, .plot, form)")
    initial_boundary, initial_slope = assert_likelihood_displayed(page, lesson.x, lesson.y, "lower")
    x, y = get_centre(page, "#fit-handle")
    drag_pointer(page, (x, y), (to_viewport_point(page, 90, 0, "#fit")[0], y - 8))
    boundary, slope = assert_likelihood_displayed(page, lesson.x, lesson.y, "lower")
    assert boundary == pytest.approx(90, abs=1.2) and slope == pytest.approx(initial_slope, 0.01)
    x, y = get_centre(page, "#fit-handle")
    drag_pointer(page, (x, y), (x + 8, y - 50))
    steeper_curve = assert_likelihood_displayed(page, lesson.x, lesson.y, "lower")
    assert steeper_curve[0] == pytest.approx(boundary, abs=0.1) and steeper_curve[1] / slope > 1.3
    click_element(page, "#fit [type=reset]")
    assert read_manual_curve(page) == pytest.approx((initial_boundary, initial_slope), 0.01)


def step_slider_to(page, name, target_value):
    """Press arrow keys on the slider `name` until it announces `target_value`, to within 1%."""
    page.focus(f"[name={name}]")
    for _ in range(20):
        value = parse_number(evaluate_one(page, f"[name={name}]", "it.ariaValueText"))
        if value == pytest.approx(target_value, rel=0.01):
            return
        page.keyboard.press("ArrowRight" if abs(value) < abs(target_value) else "ArrowLeft")
    pytest.fail(f"The slider {name!r} has no step at {target_value}.")


def test_keyboard_reaches_the_maximum_likelihood(open_chart, blank_pack, lesson):
    page = open_chart(blank_pack, section_id="fit")
    _, (intercept, slope) = fit_reference_models(lesson.x, lesson.y)
    expected = compute_likelihood(lesson.x, lesson.y, -intercept / slope, slope)
    assert get_text(page, "#fitted-likelihood") == f"{expected:.2g}"
    step_slider_to(page, "pivot", -intercept / slope)
    step_slider_to(page, "slope", slope)
    assert_likelihood_displayed(page, lesson.x, lesson.y, "tied")
    assert get_text(page, "#likelihood") == f"{expected:.2g}"


def test_steeper_curve_beats_a_capped_fit(open_chart, separable_pack):
    page = open_chart(separable_pack, section_id="fit")
    assert "steepness capped" in get_text(page, "#fit .readout.sigmoid h3")
    x, y = get_centre(page, "#fit-handle")
    drag_pointer(page, (x, y), (to_viewport_point(page, 5, 0, "#fit")[0], y - 200))
    assert_likelihood_displayed(page, SEPARABLE_X, SEPARABLE_Y, "higher")
    assert read_likelihood(page) > float(get_text(page, "#fitted-likelihood"))
