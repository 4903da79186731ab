"""End-to-end tests of the editor's page, in Chromium against the `edit` command."""

import re
import tomllib

import av
import pytest
from playwright.sync_api import expect

EXAM_TABLE = "hrs,sleep,Q7\n" + "".join(
    f"{hours},{5 + hours % 4},{result}\n"
    for hours, result in enumerate(["fail"] * 5 + ["pass", "absent", "fail"] + ["pass"] * 5, 1)
)
MARKUP = "<img src=x onerror=alert(1)>"


def drop_file(page, name, text):
    page.get_by_role("heading", level=2).first.wait_for()
    data_transfer = page.evaluate_handle(
        """([name, text]) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], name));
            return dataTransfer;
        }""",
        [name, text],
    )
    page.dispatch_event("main", "drop", {"dataTransfer": data_transfer})
    expect(page.locator("#table-name")).to_contain_text(name)


def click_button(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def get_input(page, label):
    return page.get_by_label(label, exact=True)


def read_saved_lesson(page, path):
    expect(page.locator("#save-status")).to_have_text("Saved")
    return tomllib.loads(path.read_text("utf-8"))


def replace_on_disk(path, old_text, new_text):
    path.write_text(path.read_text("utf-8").replace(old_text, new_text), "utf-8")


def test_dropped_table_becomes_an_exported_clip(server, page):
    page.goto(server.url)
    drop_file(page, "exam.csv", EXAM_TABLE)
    page.get_by_label("the column to predict").select_option(label="Q7")
    get_input(page, "Feature column").select_option(label="hrs")
    expect(page.locator("#question-text")).to_contain_text('"absent" is a third label')
    expect(page.get_by_role("button", name="Continue")).to_be_disabled()
    page.get_by_label("counts as 1").select_option(label="pass")
    page.get_by_label("counts as 0").select_option(label="fail")
    expect(page.locator("#table-plot [role=img] .marker")).to_have_count(12)
    click_button(page, "Continue")

    expect(get_input(page, "One row is a")).to_be_focused()
    page.keyboard.type("student")
    get_input(page, "Its unit: after the number").fill("hours")
    get_input(page, "Its possible values: lowest").fill("0")
    get_input(page, "Sentence").fill("We asked")
    click_button(page, "Insert a fact…")
    page.get_by_label("Search by name").fill("count")
    page.keyboard.press("Enter")
    page.keyboard.type(" of them.")
    expect(page.locator("#still")).to_have_attribute("alt", re.compile(r"We asked 12 of them\.$"))
    lesson = read_saved_lesson(page, server.directory / "exam.toml")
    assert (lesson["words"]["row"], lesson["words"]["unit"]) == ("student", "{} hours")
    assert lesson["data"]["range"] == [0, float("inf")]
    assert page.evaluate("document.documentElement.scrollHeight") == 720

    click_button(page, "Play beat")
    page.wait_for_function("() => document.querySelector('video').currentTime > 0")

    click_button(page, "Export")
    click_button(page, "Start export")
    click_button(page, "Cancel export")
    expect(page.locator("#export-status")).to_contain_text("cancelled")
    page.get_by_label("One clip").check()
    page.get_by_label("Quality").select_option("l")
    click_button(page, "Start export")
    expect(page.get_by_role("button", name="Open the result")).to_be_visible()
    (clip_path,) = (server.directory / "output" / "exam-clips").glob("*.mp4")
    with av.open(str(clip_path)) as container:
        assert next(container.decode(video=0)).height == 480


def test_invalid_entry_is_explained_at_its_field_and_not_saved(page, lesson_path):
    original_text = lesson_path.read_text("utf-8")
    still_url = page.locator("#still").get_attribute("src")
    sentence = get_input(page, "Sentence")
    sentence.fill("It is at {bondary}.")
    expect(sentence).to_have_accessible_description(re.compile("Did you mean .boundary"))
    expect(page.locator("#save-status")).to_have_text("Not saved: Sentence")
    assert page.locator("#still").get_attribute("src") == still_url
    assert lesson_path.read_text("utf-8") == original_text

    get_input(page, "The feature").fill("Revision")
    expect(page.locator("#story-plot")).to_contain_text("Revision")
    expect(sentence).to_have_value("It is at {bondary}.")
    click_button(page, "Revert")
    lesson = read_saved_lesson(page, lesson_path)
    assert lesson["words"]["feature"] == "Revision" and "sentences" not in lesson


def test_typing_keeps_the_caret_and_is_one_undo_step(page, lesson_path):
    original_text = lesson_path.read_text("utf-8")
    feature = get_input(page, "The feature")
    feature.press("Home")
    for text in ("Weekly ", "home "):
        page.keyboard.type(text)
        read_saved_lesson(page, lesson_path)
    expect(feature).to_have_value("Weekly home Study time")
    assert "# A comment to preserve." in lesson_path.read_text("utf-8")

    page.keyboard.press("Control+z")
    expect(feature).to_have_value("Study time")
    assert lesson_path.read_text("utf-8") == original_text
    page.keyboard.press("Control+Shift+z")
    expect(feature).to_have_value("Weekly home Study time")


def test_change_on_disk_is_announced_and_not_overwritten(page, lesson_path):
    replace_on_disk(lesson_path, '"student"', '"pupil"')
    expect(page.get_by_role("alert")).to_contain_text("changed on disk")
    expect(get_input(page, "One row is a")).to_have_value("pupil")

    # Without the poll, the page learns of the change only when its write is rejected.
    page.route("**/api/revision", lambda route: None)
    page.wait_for_event("request", lambda request: request.url.endswith("api/revision"))
    replace_on_disk(lesson_path, "Study time", "From the disk")
    get_input(page, "The feature").fill("From the page")
    expect(page.get_by_role("alert")).to_contain_text("From the disk")
    expect(get_input(page, "The feature")).to_have_value("From the page")
    assert "From the disk" in lesson_path.read_text("utf-8")

    click_button(page, "Keep mine")
    words = read_saved_lesson(page, lesson_path)["words"]
    assert words == {"row": "pupil", "feature": "From the page"}


@pytest.mark.thorough
def test_stopped_server_is_reported_and_input_is_kept(dedicated_server, page):
    page.goto(dedicated_server.url)
    feature = get_input(page, "The feature")
    feature.wait_for()
    page.context.set_offline(True)
    feature.fill("Typed offline")
    expect(page.get_by_role("alert")).to_contain_text("The editor has stopped")
    page.context.set_offline(False)
    lesson = read_saved_lesson(page, dedicated_server.directory / "lesson.toml")
    assert lesson["words"]["feature"] == "Typed offline"

    dedicated_server.stop()
    expect(page.get_by_role("alert")).to_contain_text("The editor has stopped")
    feature.fill("Typed after the stop")
    expect(page.locator("#save-status")).to_have_text("Not saved: The feature")
    expect(feature).to_have_value("Typed after the stop")


def test_beats_are_one_tab_stop_and_toggle_by_keyboard(page, lesson_path):
    beats = page.get_by_role("listbox", name="Beats").get_by_role("option")
    page.get_by_label("Show the full cut’s beats").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    expect(beats.nth(1)).to_be_focused()
    page.keyboard.press("Space")
    expect(beats.nth(1)).to_contain_text("left out")
    expect(beats.nth(1)).to_be_focused()
    assert read_saved_lesson(page, lesson_path)["skip"] == [beats.nth(1).get_attribute("data-key")]

    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Space")
    page.keyboard.press("Tab")
    page.keyboard.press("Home")
    expect(beats.first).to_contain_text("not in this cut")
    page.keyboard.press("Space")
    expect(page.get_by_label("In the film", exact=True)).to_be_checked()
    assert beats.first.get_attribute("data-key") in read_saved_lesson(page, lesson_path)["include"]


def test_outlier_moves_by_pointer_keyboard_and_number_field(page, lesson_path):
    def read_outlier_x():
        (x,) = read_saved_lesson(page, lesson_path)["outlier"]["x"]
        return x

    handle = page.get_by_role("slider", name="Outlier")
    tick_box = page.locator("#story-plot text", has_text=re.compile("^20$")).bounding_box()
    handle.hover()
    handle_box = handle.bounding_box()
    page.mouse.down()
    page.mouse.move(tick_box["x"] + tick_box["width"] / 2, handle_box["y"] + 13, steps=4)
    page.mouse.up()
    assert read_outlier_x() == pytest.approx(20, abs=0.5)

    get_input(page, "Outlier at").fill("30")
    assert read_outlier_x() == 30
    handle.press("ArrowRight")
    assert 30 < read_outlier_x() <= 32


def test_markup_in_a_table_stays_text(server, page):
    page.goto(server.url)
    rows = "".join(f"{x},{MARKUP if x in (3, 5, 6, 7) else 'no'}\n" for x in range(8))
    drop_file(page, "markup.csv", f"<script>x</script>,<b>y</b>\n{rows}")
    expect(page.get_by_role("columnheader").first).to_contain_text("<script>x</script>")
    page.get_by_label("counts as 1").select_option(label=MARKUP)
    click_button(page, "Continue")
    get_input(page, "Sentence").fill(f"{MARKUP} {{positive}}")
    expect(page.locator("#sentence-facts")).to_contain_text(MARKUP)
    expect(page.get_by_role("option", selected=True, name=f"{MARKUP} {MARKUP}")).to_be_visible()
    assert page.locator("[onerror], body script").count() == 0
